import { createWriteStream, readFileSync } from 'fs';
import { join } from 'path';
import { PassThrough, Transform } from 'stream';
import { pipeline } from 'stream/promises';
import { createGzip } from 'zlib';
import { run, WEIR_BIN } from '@weir/local';
import { chunks } from '../backlog/backlog';
import { csv, Encoding, json } from '../backlog/encodings';
import { deliveries, Delivery } from '../deliveries';
import { orders } from '../workloads/orders';

/** Loaded ahead of the command, since /proc keeps nothing of a process that has ended. */
const RECORD_USAGE = `process.on('exit', () => require('fs').writeFileSync(__dirname + '/usage.json', JSON.stringify(process.resourceUsage())));`;

interface Layout {
  encoding: Encoding;
  head?: string;
  between?: string;
  tail?: string;
  pack?: () => Transform;
}

const file = (extension: string, { encoding, head = '', between = '\n', tail = '\n', pack }: Layout): Delivery => ({
  name: extension,
  services: [],
  async prepare({ backlog, folder }, { env }) {
    const path = join(folder.path, `orders.${extension}`);
    const encode = encoding.encoder(orders.columns);
    function* text(): Generator<string> {
      let before = head;
      for (const lines of chunks(backlog.events, (index) => encode(orders.event(index)))) {
        yield before + lines.join(between);
        before = between;
      }
      yield tail;
    }
    await pipeline(text, pack?.() ?? new PassThrough(), createWriteStream(path));
    const args = ['-r', folder.write('record-usage.js', RECORD_USAGE), WEIR_BIN, 'ingest', path, '--table', 'events'];
    return async () => {
      await run(process.execPath, args, { env: { ...process.env, ...env } });
      const usage: NodeJS.ResourceUsage = JSON.parse(readFileSync(join(folder.path, 'usage.json'), 'utf8'));
      return { cpuUs: usage.userCPUTime + usage.systemCPUTime, peakRssMb: usage.maxRSS / 1024 };
    };
  },
});

export default deliveries('The orders as one file, through `weir ingest` alone, from its start to its exit', [
  file('csv', { encoding: csv, head: `${Object.keys(orders.columns)}\n` }),
  file('ndjson', { encoding: json }),
  file('ndjson.gz', { encoding: json, pack: () => createGzip({ level: 1 }) }),
  file('json', { encoding: json, head: '[', between: ',\n', tail: ']' }),
]);
