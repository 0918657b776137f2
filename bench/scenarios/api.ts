import { performance } from 'perf_hooks';
import { request } from 'undici';
import { ClientOptions, createClient } from '@weir/api-contract';
import { createTopic, ScratchFolder, Server } from '@weir/local';
import { ConsoleWindow, pagesOf } from '../api/pages';
import { requestsOf } from '../api/requests';
import { catalogOf, seedHistory } from '../api/seed';
import { PARTITIONS } from '../backlog/backlog';
import { attempt, Result, Scenario } from '../scenario';
import { installWeir } from '../sinks/weir';

const CALLS = 5;
const VISITS = 3;
const TOPICS = 40;

const fetch: ClientOptions['fetch'] = async (url, { method, headers }) => {
  const { statusCode, body } = await request(url, { method: method as 'GET', headers });
  return { ok: statusCode === 200, status: statusCode, text: () => body.text() };
};

async function durationMs(call: () => Promise<unknown>): Promise<number> {
  const startedMs = performance.now();
  await call();
  return performance.now() - startedMs;
}

/** The first time counts too: it is the one that a user waits for. */
async function repeat(times: number, measureMs: () => Promise<number>): Promise<Partial<Result>> {
  const timesMs = [];
  while (timesMs.length < times) timesMs.push(await measureMs());
  timesMs.sort((a, b) => a - b);
  return { figures: { 'p50 ms': timesMs[times >> 1], 'max ms': timesMs[times - 1] } };
}

const api: Scenario = {
  about: "How long the API's routes and the console's pages take with 200 tables and 30 days of history",
  async run(bench) {
    const database = await bench.createDatabase();
    const folder = new ScratchFolder('api');
    const topics = Array.from({ length: TOPICS }, () => bench.uniqueName());
    let server: (Server & { url: string }) | undefined;
    let window: ConsoleWindow | undefined;
    try {
      for (const topic of topics) await createTopic(bench.brokers, topic, PARTITIONS);
      const { service } = await installWeir(bench, { url: database.url, folder }, catalogOf(topics));
      await seedHistory(database.client);
      server = await service('api');
      await server.start();
      const results = [];
      for (const [name, call] of Object.entries(requestsOf(createClient({ fetch, baseUrl: server.url }), topics[0]))) {
        if (bench.wants(name, 'weir'))
          results.push(await attempt(name, 'weir', () => repeat(CALLS, () => durationMs(call))));
      }
      const opened = (window = await ConsoleWindow.open(server.url));
      for (const [page, path] of Object.entries(pagesOf(topics[0]))) {
        const name = `page: ${page}`;
        if (bench.wants(name, 'weir'))
          results.push(await attempt(name, 'weir', () => repeat(VISITS, () => opened.showMs(path))));
      }
      return results;
    } finally {
      await window?.close();
      await server?.kill();
      await Promise.all([database.drop(), folder.remove()]);
    }
  },
};

export default api;
