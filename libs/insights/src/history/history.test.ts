import { foldCounts } from '@weir/ledger';
import fc from 'fast-check';
import { createDatabase } from '../../../../tests/support/database';
import { readBreakdown, readSeries } from '../measure';
import { keepHistory } from './keep';
import { chooseRange, cover, floorTo, readTiers } from './tiers';

const DAY_MS = 86_400_000;
const total = (values) => values.reduce((sum, value) => sum + value, 0);

let database;

/** As if a step had passed since the last call. */
const keep = async () => {
  await database.query('delete from weir.slot_history');
  await database.transaction((session) => foldCounts(session).then(() => keepHistory(session)));
};

beforeAll(async () => {
  database = await createDatabase();
  // A batch every 97 s for three days, of 3 tables, that took from 1 ms to 9 s.
  await database.query(`
    update weir.history_tiers set rolled_until_s = rolled_until_s - 4 * 86400;
    insert into weir.batch_log (id, table_name, seal_reason, blobs, events, bytes, discovered_at, opened_at, sealed_at,
      dispatched_at, landed_at, stored, skipped, dropped, row_count, ranges)
    select gen_random_uuid(), (array['a', 's.b', 's.c'])[1 + n % 3], 'time', 1, n, 100 * n, began, began, began, began, at, n, 0, 0, n, '[]'
    from generate_series(0, 2600) n, lateral (select now() - n * interval '97 s' as at) landed,
      lateral (select at - exp(n * 37 % 92 / 10.0) * interval '1 ms' as began) started;
    insert into weir.count_deltas (at, connection, table_name, received, stored) select landed_at, 'c', table_name, events, events from weir.batch_log`);
});

afterAll(() => database.drop());

async function expectLedgerFigures() {
  for (const agoMs of [600_000, 3 * 3_600_000, DAY_MS, 2.5 * DAY_MS, 30 * DAY_MS, 399 * DAY_MS]) {
    const question = { measures: ['stored', 'batches', 'landedBytes'], fromMs: Date.now() - agoMs, schema: 's' };
    const breakdown = await readBreakdown(database, { ...question, by: 'table' });
    const ledger = await database.query(
      `select table_name as name, json_build_object('stored', sum(stored), 'batches', count(*), 'landedBytes', sum(bytes)) as values
       from weir.batch_log where table_name like 's.%' and landed_at >= $1 group by 1 order by sum(stored) desc`,
      [new Date(breakdown.fromMs)],
    );
    expect(breakdown.groups).toEqual(ledger);
    const { groups } = await readSeries(database, { ...question, fromMs: breakdown.fromMs, limit: 1 });
    expect(total(groups[0].values.stored)).toBe(breakdown.total.stored);

    const ofAll = await readBreakdown(database, { ...question, schema: undefined, by: 'schema' });
    for (const measure of question.measures)
      expect(ofAll.total[measure]).toBe(total(ofAll.groups.map(({ values }) => values[measure])));
  }
}

it('gives the ledger’s figures before and after rolling up, and prunes the fine tiers', async () => {
  await expectLedgerFigures();
  await keep();
  await keep();
  await expectLedgerFigures();
  const [{ oldest }] = await database.query('select min(at_s) as oldest from weir.batch_history where step_s = 10');
  expect(oldest).toBeGreaterThan(Date.now() / 1000 - 3700);
});

it('counts a delta that commits long after its time, once', async () => {
  const stored = async (agoMs) =>
    (await readBreakdown(database, { measures: ['stored'], table: 'slow', fromMs: Date.now() - agoMs })).total.stored;
  await database.query(
    `insert into weir.count_deltas (at, connection, table_name, stored) values (now() - interval '40 min', 'c', 'slow', 7)`,
  );
  await keep();
  expect(await Promise.all([600_000, 3_000_000, DAY_MS, 30 * DAY_MS].map(stored))).toEqual([0, 7, 7, 7]);
});

it('counts a batch that waits to land as sealed', async () => {
  await database.query(
    `insert into weir.pending_batches (id, table_name, seal_reason, blobs, events, bytes, discovered_at, opened_at, sealed_at)
     values (gen_random_uuid(), 'stuck', 'time', 2, 30, 400, now(), now(), now())`,
  );
  const measures = ['sealedEvents', 'sealedBytes', 'sealedBlobs', 'landedEvents'];
  expect((await readBreakdown(database, { measures, table: 'stuck' })).total).toEqual({
    sealedEvents: 30,
    sealedBytes: 400,
    sealedBlobs: 2,
    landedEvents: 0,
  });
});

it('gives percentiles within a bucket of the true ones, and exact means and maxima', async () => {
  const [exact] = await database.query(
    `select percentile_disc(array[0.5, 0.95, 0.99]) within group (order by ms) as percentiles, avg(ms), max(ms)
     from (select date_part('epoch', landed_at - discovered_at) * 1000 as ms from weir.batch_log) batches`,
  );
  const measures = ['p50', 'p95', 'p99', 'avg', 'max'].map((statistic) => `cumulative.storage_engine.${statistic}`);
  const { total: figures } = await readBreakdown(database, { measures, fromMs: Date.now() - 7 * DAY_MS });
  const ratios = [...exact.percentiles, exact.avg, exact.max].map((truth, index) => figures[measures[index]] / truth);
  for (const ratio of ratios.slice(0, 3)) expect(Math.abs(Math.log2(ratio))).toBeLessThanOrEqual(1 / 3);
  for (const ratio of ratios.slice(3)) expect(ratio).toBeCloseTo(1, 9);
});

it('covers any range once, with rows that are rolled up and still kept', async () => {
  const { tiers: stored } = await readTiers(database);
  const seconds = fc.double({ min: 0, max: 16.6, noNaN: true }).map((power) => Math.round(Math.exp(power)));
  fc.assert(
    fc.property(fc.integer({ min: 1.6e9, max: 1.7e9 }), seconds, seconds, (nowS, agoS, lengthS) => {
      const tiers = stored.map((tier) => ({ ...tier, rolledUntilS: floorTo(nowS - 15, tier.stepS) }));
      const range = chooseRange(
        { tiers, nowS },
        { fromMs: (nowS - agoS - lengthS) * 1000, toMs: (nowS - agoS + 1) * 1000 },
      );
      let reachedS = range.fromS;
      for (const { stepS, fromS, toS } of cover(tiers, range.fromS, range.toS)) {
        const tier = tiers.find((each) => each.stepS === stepS);
        expect([fromS, fromS % stepS, toS % stepS]).toEqual([reachedS, 0, 0]);
        expect(fromS).toBeGreaterThanOrEqual(nowS - tier.keptS);
        expect(toS).toBeLessThanOrEqual(tier === tiers[0] ? Infinity : tier.rolledUntilS);
        reachedS = toS;
      }
      expect(reachedS).toBe(range.toS);
    }),
    { seed: 8, numRuns: 500 },
  );
});
