import { setTimeout as sleep } from 'timers/promises';
import { createTopic, Server } from '@weir/local';
import { PARTITIONS } from '../backlog/backlog';
import { json } from '../backlog/encodings';
import { frames, Message, produce } from '../backlog/producer';
import type { Bench } from '../bench';
import type { Job, Trial } from '../job';
import { tracksCommitTimes } from '../measure/stopwatch';
import { attempt, Result, Scenario } from '../scenario';
import { weir } from '../sinks';
import { withTrial } from '../trial';
import { orders } from '../workloads/orders';

const EVENTS_PER_MS = 10;
const DEFAULT_EVENTS = 150_000;
/** Half a minute, since a new broker spends most of a core on compiling its own code for about that long. */
const WARM_UP_EVENTS = 300_000;
const LANDING_TIMEOUT_MS = 60_000;

const CASES = { default: undefined, '100ms': { maxTime: '100ms' } };

const LATENCY_SQL = `
  select count(*)::int as rows, count(distinct id)::int as ids,
         percentile_cont(array[0.5, 0.99, 1]) within group (order by ms) as ms
  from (select id, 1000 * extract(epoch from pg_xact_commit_timestamp(xmin) - placed_at)::float8 as ms
        from events where id >= ${WARM_UP_EVENTS}) landed`;

/** An event bears the time at which it was due, so a hiccup of the producer counts against Weir and hides nothing. */
function order(id: number, dueMs: number): Message {
  const value = JSON.stringify({ ...orders.event(id), placed_at: new Date(dueMs).toISOString() });
  return { key: id, timestampMs: dueMs, value };
}

async function untilLanded({ database }: Trial, events: number): Promise<void> {
  const deadline = Date.now() + LANDING_TIMEOUT_MS;
  for (;;) {
    const [{ count }] = (await database.client.query('select count(*)::int from events')).rows;
    if (count >= events) return;
    if (Date.now() > deadline) throw new Error(`Only ${count} of ${events} events landed`);
    await sleep(250);
  }
}

async function* steadyStream(trial: Trial, total: number): AsyncGenerator<Buffer> {
  // Once a first event has landed, the producer and every service have started.
  yield frames([order(0, Date.now())]);
  await untilLanded(trial, 1);
  const startMs = Date.now();
  for (let next = 1; next < total; await sleep(2)) {
    const due = [];
    for (; next < Math.min(total, (Date.now() - startMs) * EVENTS_PER_MS); next++) {
      due.push(order(next, startMs + Math.floor(next / EVENTS_PER_MS)));
    }
    yield frames(due);
  }
}

async function measure(trial: Trial, processes: Server[]): Promise<Partial<Result>> {
  const { topic, events } = trial.backlog;
  await Promise.all(processes.map((process) => process.start()));
  await produce(trial.bench.brokers, topic, { 'linger.ms': 5 }, steadyStream(trial, WARM_UP_EVENTS + events));
  await untilLanded(trial, WARM_UP_EVENTS + events);
  const [{ rows, ids, ms }] = (await trial.database.client.query(LATENCY_SQL)).rows;
  if (rows !== events || ids !== events) throw new Error(`${events} events gave ${rows} rows with ${ids} ids`);
  return { events, figures: { 'p50 ms': ms[0], 'p99 ms': ms[1], 'max ms': ms[2] } };
}

async function runCase(bench: Bench, job: Job): Promise<Partial<Result>> {
  if (!(await tracksCommitTimes(bench.server))) return { skipped: 'this PostgreSQL has track_commit_timestamp off' };
  const backlog = { topic: bench.uniqueName(), events: bench.options.events ?? DEFAULT_EVENTS, encoding: json };
  await createTopic(bench.brokers, backlog.topic, PARTITIONS);
  return withTrial({ bench, job, backlog, sink: weir }, measure);
}

const latency: Scenario = {
  about: 'From produce to commit at 10,000 events/s, with the default maxTime and with 100ms',
  async run(bench) {
    const results = [];
    for (const [name, batching] of Object.entries(CASES).filter(([name]) => bench.wants(name, weir.name))) {
      const job = { name, backlog: { workload: orders }, weir: { table: { batching } }, sinks: [weir] };
      results.push(await attempt(name, weir.name, () => runCase(bench, job)));
    }
    return results;
  },
};

export default latency;
