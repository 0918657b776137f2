import type { Queryable } from '@weir/database';
import { QUEUES, SLOTS } from '../now/queues';
import {
  BATCH,
  FAMILIES,
  Family,
  FLOW,
  mergeSql,
  QUEUE,
  RETRY,
  SLOT,
  sourceSql,
  totalsOf,
  valueColumns,
} from './families';
import { floorTo, readTiers, Tier } from './tiers';

/** A log row is stamped just before its commit. This outlasts the lease of a landing that freezes in between. */
const COMMIT_GRACE_S = 15;

/**
 * Samples the queues, takes in what the ledger has logged, fills the coarser tiers and prunes. It acts once in each of
 * the finest steps, however often it is called. Run it in a transaction under a lock that all replicas share.
 */
export async function keepHistory(session: Queryable): Promise<void> {
  const { tiers, nowS } = await readTiers(session);
  const [finest] = tiers;
  const sampled = await session.query(`select from ${SLOT.table} where step_s = $1 and at_s = $2`, [
    finest.stepS,
    floorTo(nowS, finest.stepS),
  ]);
  if (sampled.length > 0) return;

  // Compiling these wide statements would take longer than running them.
  await session.query('set local jit = off');
  await session.query(appendSql(SLOT, sourceSql(SLOT, SLOTS), finest.stepS));
  await session.query(appendSql(QUEUE, sourceSql(QUEUE, QUEUES), finest.stepS));
  await takeInDeltas(session, finest);
  await takeInLogs(session, finest, floorTo(nowS - COMMIT_GRACE_S, finest.stepS));
  for (let index = 1; index < tiers.length; index++) await rollUp(session, tiers[index - 1], tiers[index]);
  await prune(session, tiers, nowS);
}

/** SQL that adds rows to the history and to its totals. `before` are the `with` queries that the rows come from. */
function appendSql(family: Family, rows: string, stepS: number | string, before: string[] = []): string {
  const totals = totalsOf(family);
  const insert = insertSql(family, rows, stepS);
  const queries = [...before, `added as (${insert} returning *)`];
  return `with ${queries} ${totals ? insertSql(totals, 'table added', 'step_s') : 'select'}`;
}

/** SQL that merges rows by step and keys, and stores them. */
function insertSql(family: Family, rows: string, stepS: number | string): string {
  const keys = Object.keys(family.keys);
  const values = valueColumns(family);
  const groups = [`${stepS}::integer`, `at_s / ${stepS} * ${stepS}`, ...keys];
  return `insert into ${family.table} (${['step_s', 'at_s', ...keys, ...values]})
    select ${groups}, ${values.map((column) => mergeSql(family, column))} from (${rows}) source
    group by ${groups.map((_, index) => index + 1)}`;
}

/** A delta that committed late also goes straight into each tier that has already passed its time. */
async function takeInDeltas(session: Queryable, finest: Tier): Promise<void> {
  const rows = `select * from (${sourceSql(FLOW, 'taken')}) deltas
    join weir.history_tiers on step_s = ${finest.stepS} or at_s < rolled_until_s`;
  await session.query(appendSql(FLOW, rows, 'step_s', ['taken as (delete from weir.folded_deltas returning *)']));
}

async function takeInLogs(session: Queryable, finest: Tier, untilS: number): Promise<void> {
  if (untilS <= finest.rolledUntilS) return;
  for (const family of [BATCH, RETRY]) {
    const pending = family.pending(`to_timestamp(${finest.rolledUntilS})`);
    const rows = sourceSql(family, `${pending} where ${family.time} < to_timestamp(${untilS})`);
    await session.query(appendSql(family, rows, finest.stepS));
  }
  await advance(session, finest, untilS);
}

async function rollUp(session: Queryable, finer: Tier, tier: Tier): Promise<void> {
  const untilS = floorTo(finer.rolledUntilS, tier.stepS);
  if (untilS <= tier.rolledUntilS) return;
  for (const family of FAMILIES) {
    const rows = `select * from ${family.table}
      where step_s = ${finer.stepS} and at_s >= ${tier.rolledUntilS} and at_s < ${untilS}`;
    await session.query(appendSql(family, rows, tier.stepS));
  }
  await advance(session, tier, untilS);
}

/** Each tier is kept for much longer than the next one's step, so what goes has been rolled up. */
async function prune(session: Queryable, tiers: Tier[], nowS: number): Promise<void> {
  const expired = tiers.map(({ stepS, keptS }) => `step_s = ${stepS} and at_s < ${Math.floor(nowS - keptS)}`);
  // Most rows are old and many are fine, so the planner expects many that are both, and would read whole tables.
  await session.query('set local enable_seqscan = off');
  const tables = FAMILIES.flatMap(({ table, totals }) => (totals ? [table, totals] : [table]));
  await session.query(tables.map((table) => `delete from ${table} where ${expired.join(' or ')}`).join(';'));
}

async function advance(session: Queryable, tier: Tier, untilS: number): Promise<void> {
  await session.query('update weir.history_tiers set rolled_until_s = $2 where step_s = $1', [tier.stepS, untilS]);
  tier.rolledUntilS = untilS;
}
