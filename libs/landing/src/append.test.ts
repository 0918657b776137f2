import { borrowBuffer } from '@weir/collections';
import { Database } from '@weir/database';
import { VerdictWriter } from '@weir/event-time';
import { createDatabase, unique } from '../../../tests/support';
import { dropsOf, keyed, landingRig, parcelOf, range } from '../../../tests/support/landing';
import { Lander } from './lander';

let database;
beforeAll(async () => void (database = await createDatabase()));
afterAll(() => database.drop());
const rig = (definition, entry?, lander?) => landingRig(database, definition, entry, lander);

describe('appending', () => {
  it('leaves columns that events do not feed to their defaults', async () => {
    const table = await rig(`(seq bigserial, seen timestamptz not null default now(), name text)`);
    await table.land([{ name: 'a' }, { name: 'b' }]);
    expect(await table.rows('seq, name, seen is not null as seen')).toEqual([
      { seq: 1, name: 'a', seen: true },
      { seq: 2, name: 'b', seen: true },
    ]);
  });

  it('has large values compressed with lz4, unless someone has chosen a method', async () => {
    const [offer] = await database.query(`select enumvals from pg_settings where name = 'default_toast_compression'`);
    const table = await rig(`(id int, body text)`);
    const body = 'weir '.repeat(10_000);
    await table.land([{ id: 1, body }]);
    await database.transaction(async (session) => {
      if (offer) await session.execute('set local default_toast_compression = pglz');
      await table.landOn(session, [parcelOf([{ id: 2, body }])]);
    });
    expect(await table.rows('body')).toEqual([{ body }, { body }]);
    // PostgreSQL 13 has only pglz, and no function that names the method.
    const [first, second] = await table.rows('id, pg_column_size(body) as bytes');
    expect(first.bytes < second.bytes).toBe(offer?.enumvals.includes('lz4') ?? false);
  });

  it('counts each event to its own parcel, while small parcels share one COPY', async () => {
    const table = await rig(`(id int)`);
    const landed = await table.landParcels([
      parcelOf([{ id: 1 }, '{"id":']),
      parcelOf([]),
      parcelOf([keyed('7', null), { id: 2 }, { id: 3 }], { partition: 1 }),
    ]);
    expect(landed.tallies).toEqual([
      { stored: 1, skipped: 0, dropped: 1 },
      { stored: 0, skipped: 0, dropped: 0 },
      { stored: 2, skipped: 1, dropped: 0 },
    ]);
    expect(await table.sql('select distinct xmin::text, cmin::text from TABLE_NAME')).toHaveLength(1);
  });

  it('passes over events that were settled earlier, and stores adjusted times', async () => {
    const table = await rig(`(id int check (id < 4), at timestamptz)`, { columns: { at: { from: '@timestamp' } } });
    const verdicts = new VerdictWriter();
    verdicts.settled();
    verdicts.adjusted(1e15);
    verdicts.settled();
    verdicts.adjusted(2e15);
    const messages = range(4, (index) => ({ id: index + 1 }));
    const landed = await table.landParcels([parcelOf(messages, { verdicts: verdicts.finish() })]);
    expect(await table.rows()).toEqual([{ id: 2, at: new Date(1e12) }]);
    expect(landed.drops).toMatchObject([{ offset: 3, assignedUs: 2e15 }]);
    expect(landed.tallies).toEqual([{ stored: 1, skipped: 0, dropped: 1 }]);
  });

  it('lands a batch of many slices, with a source and a sink of drops that use the session', async () => {
    const table = await rig(`(id int check (id % 1000 <> 0), note text)`);
    const note = 'x'.repeat(200);
    const lander = new Lander({});
    const landed = await database.transaction(async (session) => {
      await session.query('create temporary table seen (id int) on commit drop');
      async function* parcels() {
        for (let first = 0; first < 30_000; first += 7500) {
          await session.query('insert into seen values (-1)');
          yield parcelOf(
            range(7500, (index) => ({ id: first + index, note })),
            { firstOffset: first },
          );
        }
      }
      const ids = (drops) => drops.map(({ payload }) => JSON.parse(payload).id);
      const onDrops = (drops) => session.query('insert into seen select unnest($1::int[])', [ids(drops)]);
      const { rowCount } = await lander.land(session, table.spec, parcels(), { ageMs: 0, onDrops });
      return { rowCount, seen: (await session.query('select id from seen order by id')).map(({ id }) => id) };
    });
    expect(landed).toEqual({ rowCount: 29_970, seen: [-1, -1, -1, -1, ...range(30, (index) => index * 1000)] });
  });

  it('follows a change of type, which binary COPY would not notice', async () => {
    const table = await rig(`(n bigint)`);
    await table.land([{ n: 1 }]);
    await table.sql('alter table TABLE_NAME alter n type float8');
    await table.land([{ n: 2 }]);
    expect(await table.rows()).toEqual([{ n: 1 }, { n: 2 }]);
  });

  it('holds off a change of type until it has committed', async () => {
    const table = await rig(`(n bigint)`);
    const alter = () => table.sql(`set local lock_timeout = '50ms'; alter table TABLE_NAME alter n type float8`);
    async function* parcels() {
      await expect(alter()).rejects.toMatchObject({ code: 'database_busy' });
      yield parcelOf([{ n: 1 }]);
    }
    expect((await table.landParcels(parcels())).stored).toBe(1);
  });

  it('counts a row that a trigger swallows as stored, beside the lower row count', async () => {
    const table = await rig(`(id int)`);
    await table.sql(`
      create function TABLE_NAME_odd() returns trigger language plpgsql as 'begin return case when new.id % 2 = 1 then new end; end';
      create trigger odd before insert on TABLE_NAME for each row execute function TABLE_NAME_odd()`);
    expect(await table.land(range(4, (id) => ({ id })))).toMatchObject({ stored: 4, rowCount: 2 });
  });

  it('obeys rules, which COPY would pass over', async () => {
    const table = await rig(`(id int)`);
    await table.sql(`create rule small as on insert to TABLE_NAME where new.id > 1 do instead nothing`);
    await table.land([{ id: 1 }, { id: 2 }]);
    expect(await table.rows()).toEqual([{ id: 1 }]);
  });

  it('has PostgreSQL parse types that go through text, and blames the right column', async () => {
    await database.query(`create type "Mood" as enum ('glad', 'sad')`);
    const table = await rig(`(id int, mood "Mood", span int4range, flags bit(3), words tsquery)`);
    const good = { mood: 'glad', span: '[1,5)', flags: '101', words: 'a & b' };
    const bad = [{ span: '[5,1)' }, { flags: '10101' }, { words: 'a & &' }, { mood: 'cross' }];
    const landed = await table.land([{}, ...bad, {}].map((change, id) => ({ id, ...good, ...change })));
    expect(dropsOf(landed)).toEqual(
      ['span', 'flags', 'words', 'mood'].map((column, place) => [place + 1, 'value_refused', column]),
    );
    expect(await table.rows('id, mood, span, flags')).toEqual(
      [0, 5].map((id) => ({ id, mood: 'glad', span: '[1,5)', flags: '101' })),
    );
  });

  it('is not confused by columns named like its own variables', async () => {
    const table = await rig(
      `(s int primary key check (s > 0), written text, ordinal int, "a""b$$" text, found bool, t int)`,
      { key: 's' },
    );
    await table.sql(`create unique index on TABLE_NAME (ordinal)`);
    const row = { s: 1, written: 'w', ordinal: 2, 'a"b$$': "'", found: false, t: 3 };
    const landed = await table.land([{ ...row, t: 0 }, { ...row, s: 0, ordinal: 5 }, row]);
    expect(dropsOf(landed)).toEqual([[1, 'row_check_failed', 's']]);
    expect(await table.rows()).toEqual([row]);
  });

  it('writes under row-level security, where COPY is refused, and waits when a policy says no', async () => {
    const role = unique('writer');
    const table = await rig(`(id int check (id > 0), tenant text)`);
    await table.sql(`
      create role ${role}; grant usage on schema weir to ${role}; grant all on all tables in schema weir to ${role};
      grant insert on TABLE_NAME to ${role}; alter table TABLE_NAME enable row level security;
      create policy own on TABLE_NAME with check (tenant = 'a')`);
    const pool = new Database({ url: database.url });
    const land = (messages) =>
      pool.transaction((session) => table.landOn(session, [parcelOf(messages)]), { settings: { role } });
    try {
      expect(await land([1, 0, 2].map((id) => ({ id, tenant: 'a' })))).toMatchObject({ stored: 2, dropped: 1 });
      await expect(land([{ id: 3, tenant: 'b' }])).rejects.toMatchObject({ code: 'row_security_refused' });
      await table.sql(`revoke insert on TABLE_NAME from ${role}`);
      await expect(land([{ id: 3, tenant: 'a' }])).rejects.toMatchObject({ code: 'privilege_missing' });
    } finally {
      await pool.close();
      await database.query(`drop owned by ${role}; drop role ${role}`);
    }
  });
});

describe('a table with partitionBy', () => {
  const definition = `(id int, at timestamptz) partition by range (at)`;
  const entry = { metricTime: 'at', partitionBy: 'day' };
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
  const partitions = (table) => table.sql(`select from pg_inherits where inhparent = 'TABLE_NAME'::regclass`);

  it('gets only the partitions that rows need, from another connection, also in the middle of a batch', async () => {
    const table = await rig(
      `(id int, at timestamptz, note text) partition by range (at)`,
      entry,
      new Lander({}, database),
    );
    const note = 'x'.repeat(600_000);
    await table.land([0, 0, 300, 300, 20, 20].map((days, id) => ({ id, at: daysAgo(days), note })));
    expect(await table.count()).toBe(6);
    expect(await partitions(table)).toHaveLength(3);
  });

  it('keeps none from a landing that is rolled back, if it has no other connection', async () => {
    const table = await rig(definition, entry);
    const preview = (session) => table.landOn(session, [parcelOf([{ id: 1, at: daysAgo(3) }])]);
    expect(await database.transaction(preview, { rollback: true })).toMatchObject({ stored: 1 });
    expect(await partitions(table)).toHaveLength(0);
  });

  it('drops events past retention, with a wild time or with none', async () => {
    const table = await rig(definition, { ...entry, retention: '7d' });
    const landed = await table.land([daysAgo(1), daysAgo(30), daysAgo(-4000), null].map((at, id) => ({ id, at })));
    expect(dropsOf(landed)).toEqual([
      [1, 'past_retention', 'at'],
      [2, 'time_beyond_partitions', 'at'],
      [3, 'value_missing', 'at'],
    ]);
    expect(await partitions(table)).toHaveLength(1);
  });
});

it('returns a buffer for reuse only when its rows and dead letters are done with', async () => {
  const table = await landingRig(database, '(id int check (id % 500 <> 7), note text)');
  const event = (id) => ({ id, note: `${id}`.padEnd(400, '.') });
  const memories = new Set();
  function* parcels() {
    for (let first = 0; first < 36_000; first += 3000) {
      const parcel = parcelOf(Array.from({ length: 3000 }, (_, index) => event(first + index)));
      const bytes = borrowBuffer(parcel.run.bytes.length).fill(parcel.run.bytes);
      memories.add(bytes.buffer);
      yield { ...parcel, run: { ...parcel.run, bytes }, ownsBuffer: true, nextIsFree: true };
    }
  }
  const { drops } = await table.landParcels(parcels());
  expect(drops.map(({ payload }) => JSON.parse(payload))).toEqual(
    Array.from({ length: 72 }, (_, index) => event(index * 500 + 7)),
  );
  expect(await table.sql(`select count(distinct id) from TABLE_NAME where note = rpad(id::text, 400, '.')`)).toEqual([
    { count: 36_000 - 72 },
  ]);
  expect(memories.size).toBeLessThan(12);
});
