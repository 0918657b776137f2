import { say, Server } from '@weir/local';
import { eventsIn } from './backlog/backlog';
import { json } from './backlog/encodings';
import { expectedDigests } from './backlog/reference';
import type { Bench } from './bench';
import type { Job, Trial } from './job';
import { findMismatch } from './measure/digest';
import { cpuUs, peakRssMb } from './measure/processes';
import { attempt, Result, Scenario } from './scenario';
import { Installation, installWeir } from './sinks/weir';
import { targetsOf, withTrial } from './trial';
import { orders } from './workloads/orders';

/** What a process that has ended took in all. */
export interface Usage {
  cpuUs: number;
  peakRssMb: number;
}

const workload = { ...orders, name: 'delivered-orders', events: 1_000_000 };

/** One way to bring the orders to the table `events` without a topic. */
export interface Delivery {
  name: string;
  services: string[];
  /** Makes the input, untimed, and returns what delivers it. That resolves once every row has landed, with a command's usage. */
  prepare(trial: Trial, weir: Installation, urls: string[]): Promise<() => Promise<Usage | void>>;
}

async function measure(bench: Bench, delivery: Delivery): Promise<Partial<Result>> {
  say(`  ${delivery.name}`);
  const job: Job = { name: delivery.name, backlog: { workload }, sinks: [] };
  const events = eventsIn(bench, workload);
  const expected = await expectedDigests(bench, job.backlog, targetsOf(job));
  let deliver: () => Promise<Usage | void>;
  const prepare = async (trial: Trial): Promise<Server[]> => {
    const weir = await installWeir(
      bench,
      { url: trial.database.url, folder: trial.folder },
      { tables: { events: {} } },
    );
    const servers = await Promise.all(delivery.services.map((name) => weir.service(name)));
    deliver = await delivery.prepare(
      trial,
      weir,
      servers.map(({ url }) => url),
    );
    return servers;
  };
  const backlog = { topic: '', events, encoding: json };
  return withTrial({ bench, job, backlog, sink: { name: 'weir', prepare } }, async (trial, servers) => {
    await Promise.all(servers.map((server) => server.start()));
    const { postgres, kafka } = bench.stack;
    const processes = [
      ...servers,
      { name: 'postgres', pid: postgres?.pid },
      { name: 'kafka', pid: kafka?.brokers[0].pid },
    ].flatMap(({ name, pid }) => (pid ? { name, pid, beforeUs: cpuUs(pid) } : []));
    const startMs = Date.now();
    const command = await deliver();
    const seconds = (Date.now() - startMs) / 1000;
    const usages = processes.map(({ name, pid, beforeUs }) => ({
      name,
      cpuUs: cpuUs(pid) - beforeUs,
      peakRssMb: peakRssMb(pid),
    }));
    if (command) usages.push({ name: 'cli', ...command });
    const mismatch = await findMismatch(trial, expected);
    if (mismatch) throw new Error(mismatch);
    return {
      events,
      seconds,
      eventsPerSecond: events / seconds,
      cpuUsPerEvent: Object.fromEntries(usages.map((usage) => [usage.name, usage.cpuUs / events])),
      peakRssMb: Object.fromEntries(usages.map((usage) => [usage.name, usage.peakRssMb])),
    };
  });
}

export function deliveries(about: string, all: Delivery[]): Scenario {
  const run = async (bench: Bench): Promise<Result[]> => {
    const results = [];
    for (const delivery of all.filter(({ name }) => bench.wants(name, 'weir'))) {
      results.push(await attempt(delivery.name, 'weir', () => measure(bench, delivery)));
    }
    return results;
  };
  return { about, run };
}
