import { performance } from 'perf_hooks';
import { setTimeout as sleep } from 'timers/promises';
import { createTopic, kafkaClient, ScratchFolder, Server } from '@weir/local';
import { chunks } from '../backlog/backlog';
import type { Bench, BenchDatabase } from '../bench';
import { attempt, Result, Scenario } from '../scenario';
import { Installation, installWeir, LANDING_SERVICES } from '../sinks/weir';
import { orders } from '../workloads/orders';

const RUNS = 3;
const TOPIC_EVENTS = 20_000;
const DEAD_LETTERS = 100_000;

const lines = (count: number): string[] => [...chunks(count, (index) => JSON.stringify(orders.event(index)))].flat();

const catalogOf = (topic: string, amountOfRefunds: string): object => ({
  tables: {
    orders: { columns: orders.columns, metricTime: 'placed_at' },
    // No order's amount fits the type that this starts with.
    refunds: { columns: { ...orders.columns, amount: amountOfRefunds } },
  },
  connections: { shop: { topic, table: 'orders' } },
  windows: { sales: { table: 'orders', tumbling: '1m', into: 'sales', select: { revenue: 'sum(amount)' } } },
  probes: { profile: { table: 'orders', metrics: ['rows', '*.nulls', 'amount.avg'] } },
});

function commandsOf(folder: ScratchFolder, topic: string): string[][] {
  const catalog = folder.write('weir.yaml', JSON.stringify(catalogOf(topic, 'numeric(12,2)')));
  const hours = Array.from(
    { length: 1000 },
    (_, hour) => `${new Date(hour * 3_600_000).toJSON()},${100 + (hour % 24)}`,
  );
  const sink = { name: 'shop', 'connector.class': 'JdbcSinkConnector', topics: topic };
  return [
    ['--version'],
    ['--help'],
    ['init', '--topic', topic, '--output', '-'],
    ['init', '--from-connect', folder.write('sink.json', JSON.stringify(sink)), '--output', '-'],
    ['preview', catalog],
    ['doctor', catalog],
    ['apply', catalog],
    ['export'],
    ['history'],
    ['status'],
    ['why', 'orders'],
    ['audit', '--table', 'orders'],
    ['trace', `${topic}:0:0`],
    ['dead-letters'],
    ['dead-letters', 'show'],
    ['pause', 'refunds'],
    ['resume', 'refunds'],
    ['flush'],
    ['wait', '--table', 'orders', '--until', '2020-01-01'],
    ['window', 'sales', '--dry-run'],
    ['probe'],
    ['metrics', 'profile'],
    ['breaches'],
    ['notify'],
    ['backtest', folder.write('series.csv', `timestamp,value\n${hours.join('\n')}`)],
    ['ingest', folder.write('few.ndjson', lines(100).join('\n')), '--table', 'refunds', '--again'],
  ];
}

async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const startedMs = performance.now();
  await work();
  return performance.now() - startedMs;
}

async function time(weir: Installation, args: string[]): Promise<Partial<Result>> {
  const timesMs = [];
  while (timesMs.length < RUNS) timesMs.push(await millisecondsOf(() => weir.command(args)));
  return { figures: { 'p50 ms': timesMs.sort((a, b) => a - b)[RUNS >> 1] } };
}

async function untilRows({ client }: BenchDatabase, table: string, rows: number): Promise<void> {
  const stored = 'select coalesce(sum(stored), 0) as stored from weir.accounts where table_name = $1';
  for (
    const deadline = Date.now() + 60_000;
    (await client.query(stored, [table])).rows[0].stored < rows;
    await sleep(20)
  ) {
    if (Date.now() > deadline) throw new Error(`${table} did not reach ${rows} rows within a minute`);
  }
}

async function fillTopic(bench: Bench): Promise<string> {
  const topic = bench.uniqueName();
  await createTopic(bench.brokers, topic, 1);
  const producer = kafkaClient(bench.brokers).producer();
  await producer.connect();
  for (const messages of chunks(TOPIC_EVENTS, (index) => ({ value: JSON.stringify(orders.event(index)) }))) {
    await producer.send({ topic, messages });
  }
  await producer.disconnect();
  return topic;
}

/** From the command's start until the services have landed every letter. */
async function timeReplay(weir: Installation, database: BenchDatabase): Promise<Partial<Result>> {
  const [{ stored }] = (await database.client.query('select count(*)::integer as stored from refunds')).rows;
  const seconds =
    (await millisecondsOf(async () => {
      await weir.command(['dead-letters', 'replay', '--table', 'refunds']);
      await untilRows(database, 'refunds', stored + DEAD_LETTERS);
    })) / 1000;
  return { events: DEAD_LETTERS, seconds, eventsPerSecond: DEAD_LETTERS / seconds };
}

const cli: Scenario = {
  about: 'How long each command takes from its start to its exit, and how fast dead letters are replayed',
  async run(bench) {
    const [database, topic] = await Promise.all([bench.createDatabase(), fillTopic(bench)]);
    const folder = new ScratchFolder('cli');
    let servers: Server[] = [];
    try {
      const weir = await installWeir(bench, { url: database.url, folder }, catalogOf(topic, 'uuid'));
      servers = await Promise.all(['data-connection', ...LANDING_SERVICES].map((name) => weir.service(name)));
      await Promise.all(servers.map((server) => server.start()));
      await untilRows(database, 'orders', TOPIC_EVENTS);
      // It exits with 1, as every event is dropped. The replay fails if they were not.
      const refunds = folder.write('refunds.ndjson', lines(DEAD_LETTERS).join('\n'));
      await weir.command(['ingest', refunds, '--table', 'refunds']).catch(() => undefined);
      await database.client.query('alter table refunds alter amount type numeric(12,2) using null');

      const results = [];
      for (const args of commandsOf(folder, topic)) {
        const name = args.slice(0, args[0] === 'init' || args[0] === 'dead-letters' ? 2 : 1).join(' ');
        if (bench.wants(name, 'weir')) results.push(await attempt(name, 'weir', () => time(weir, args)));
      }
      if (bench.wants('replay', 'weir'))
        results.push(await attempt('replay', 'weir', () => timeReplay(weir, database)));
      return results;
    } finally {
      await Promise.all(servers.map((server) => server.kill()));
      await Promise.all([database.drop(), folder.remove()]);
    }
  },
};

export default cli;
