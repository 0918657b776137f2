import { randomBytes, randomUUID } from 'crypto';
import { cutRun } from '@weir/records';
import { createDatabase, recordBatch } from '../../../tests/support';
import {
  claimPositions,
  coarsenCountHistory,
  confirmIdleness,
  createPositions,
  foldCounts,
  insertBlobs,
  markIdle,
  mergeStaleMarks,
  pruneLogs,
  reclaimBodies,
  runUpkeep,
  takeBodies,
  unpackBody,
} from '.';

let database;
beforeAll(async () => (database = await createDatabase()));
afterAll(() => database.drop());

const count = async (rows) => (await database.query(`select count(*) from ${rows}`))[0].count;

it('lets no partition gain completeness from a marking that a crash has lost', async () => {
  const id = { connection: 'shop', topic: 'orders', partition: 0 };
  await createPositions(database, [{ ...id, offset: 0, clusterId: null, topicId: null }]);
  const [position] = await claimPositions(database, [id]);
  const watermark = async () => +(await database.query('select watermark from weir.position_times'))[0].watermark;
  const reader = randomUUID();
  const marking = await markIdle(database, reader, [{ ...position, idleMs: 1_000 }], 10_000);
  expect(await confirmIdleness(database, reader, marking, 20_000)).toBe(true);
  expect(await watermark()).toBe(19_000);

  expect(await confirmIdleness(database, reader, randomUUID(), 30_000)).toBe(false);
  expect(await watermark()).toBe(19_000);
});

it('folds a year of counts into hours and minutes, and no total changes', async () => {
  await database.query(`
    insert into weir.count_deltas (at, connection, table_name, received, stored)
    select at, 'shop', 'orders', 3, 3 from generate_series(now() - interval '365 days', now(), '20 minutes') at`);
  const accounts = await database.query('select * from weir.accounts');
  await runUpkeep(database, 'fold', [foldCounts, coarsenCountHistory, pruneLogs]);

  expect(await database.query('select * from weir.accounts')).toEqual(accounts);
  expect(await count('weir.count_deltas')).toBe(0);
  expect(await count('weir.count_history')).toBeLessThan(363 * 24 + 2 * 72 + 5);
  expect(await database.query('select sum(received)::bigint from weir.count_history')).toEqual([
    { sum: accounts[0].received },
  ]);
});

it('prunes old logs and replayed dead letters, but none that waits', async () => {
  await database.query(`
    insert into weir.failure_log (at, stage, code, message)
    select now() - n * interval '1 second', 'storage_engine', 'table_missing', '' from generate_series(1, 100500) n;
    insert into weir.batch_log
    select gen_random_uuid(), 'orders', 'time', 1, 1, 1, at, at, at, at, 1, at, at, 1, 0, 0, 1, '[]'
    from generate_series(0, 9) days, lateral (select now() - days * interval '1 day 1 minute' as at) t;
    insert into weir.dead_letter_log (connection, "offset", event_index, code, message, headers, source, bytes, dropped_at, replayed_at)
    select 'shop', n, 0, '', '', '[]', '{}', 0, now() - interval '1 year', now() - age
    from unnest('{null, 1 day, 100 days}'::interval[]) with ordinality u (age, n);
    insert into weir.marks (table_name, from_time, to_time, marked_at)
    select 'orders', to_timestamp(n), to_timestamp(n + 1), now() - interval '1 hour' from generate_series(1, 100) n`);
  await runUpkeep(database, 'prune', [mergeStaleMarks, pruneLogs]);

  expect(await count('weir.failure_log')).toBeLessThanOrEqual(100_001);
  expect(await count('weir.batch_log')).toBe(7);
  expect(await database.query('select "offset" from weir.dead_letter_log order by 1')).toEqual([
    { offset: 1 },
    { offset: 2 },
  ]);
  expect(await database.query('select from_time, to_time from weir.marks')).toEqual([
    { from_time: new Date(1_000), to_time: new Date(101_000) },
  ]);
});

it('reclaims landed bodies that an old snapshot keeps from vacuum, and keeps those that wait', async () => {
  const run = cutRun(await recordBatch([randomBytes(100_000)]), 0, []);
  const blob = {
    table: 'orders',
    connection: 'shop',
    topic: null,
    partition: null,
    events: 1,
    run,
    source: {},
    discoveredAtMs: 0,
  };
  const size = async () => (await database.query(`select pg_total_relation_size('weir.bodies') as bytes`))[0].bytes;
  const holdsOldSnapshot = async (session) => {
    await session.query('select from weir.counts');
    const [waiting, ...landed] = await insertBlobs(database, Array(50).fill(blob));
    await database.transaction((landing) => takeBodies(landing, landed));
    await database.query('delete from weir.blobs where id = any($1)', [landed]);
    await database.query('vacuum weir.bodies');
    expect(await size()).toBeGreaterThan(5_000_000);

    const whileDumping = () => reclaimBodies(database, 1_000_000);
    expect(await database.transaction(whileDumping, { settings: { application_name: 'pg_dump' } })).toBe(false);
    expect(await reclaimBodies(database, 1_000_000)).toBe(true);
    expect(await size()).toBeLessThan(300_000);
    expect(await reclaimBodies(database, 1_000_000)).toBe(false);
    const bodies = await database.transaction((landing) => takeBodies(landing, [waiting]));
    expect(unpackBody(bodies.get(waiting)).equals(run.bytes)).toBe(true);
    // A snapshot from before the TRUNCATE has the waiting body too.
    expect(await session.query('select blob_id from weir.bodies')).toEqual([{ blob_id: waiting }]);
  };
  await database.transaction(holdsOldSnapshot, { isolation: 'repeatable read' });
});
