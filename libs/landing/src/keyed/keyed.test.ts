import fc from 'fast-check';
import { createDatabase } from '../../../../tests/support';
import { dropsOf, keyed, landingRig, parcelOf, range } from '../../../../tests/support/landing';

let database;
beforeAll(async () => void (database = await createDatabase()));
afterAll(() => database.drop());

/** A trigger can see the order of all events, so a table that has one is written row by row. */
const IDLE_TRIGGER = `
  create function TABLE_NAME_idle() returns trigger language plpgsql as 'begin return null; end';
  create trigger idle after insert on TABLE_NAME for each row execute function TABLE_NAME_idle()`;

describe.each([
  ['set-wise', ''],
  ['row by row', IDLE_TRIGGER],
])('a keyed table written %s', (_, setUp) => {
  async function rig(definition, entry = {}) {
    const table = await landingRig(database, definition, { key: 'id', ...entry });
    if (setUp) await table.sql(setUp);
    return table;
  }

  it('keeps the last event of a key that repeats within a batch', async () => {
    const table = await rig(`(id int primary key, v text)`);
    const landed = await table.land([
      { id: 9, v: 'a' },
      { id: 8, v: 'x' },
      { id: 9, v: 'b' },
    ]);
    expect(landed.stored).toBe(3);
    expect(await table.rows()).toEqual([
      { id: 8, v: 'x' },
      { id: 9, v: 'b' },
    ]);
  });

  it('deletes on a tombstone, and keeps a value that change capture could not read', async () => {
    const table = await rig(`(id int primary key, v text, doc text not null)`);
    const change = (after) => ({ op: 'u', before: null, after });
    const land = (messages) => table.landParcels([parcelOf(messages, { envelope: 'debezium' })]);
    await land([change({ id: 7, v: 'x', doc: 'short' }), change({ id: 8, v: 'x', doc: 'long' })]);
    await land([keyed({ id: 7 }, null), change({ id: 8, v: 'y', doc: '__debezium_unavailable_value' })]);
    expect(await table.rows()).toEqual([{ id: 8, v: 'y', doc: 'long' }]);
  });

  it('keeps the row of a deleted key with onDelete: skip', async () => {
    const table = await rig(`(id int primary key)`, { onDelete: 'skip' });
    const landed = await table.landParcels([parcelOf([{ id: 7 }, keyed({ id: 7 }, null)])]);
    expect(landed).toMatchObject({ stored: 1, skipped: 1 });
    expect(await table.rows()).toEqual([{ id: 7 }]);
  });

  it('drops an insert that lacks a value which change capture could not read', async () => {
    const table = await rig(`(id int primary key, v text, doc text)`);
    const change = (id, doc = '__debezium_unavailable_value') => ({
      op: 'u',
      before: null,
      after: { id, v: 'v', doc },
    });
    const land = (messages) => table.landParcels([parcelOf(messages, { envelope: 'debezium' })]);
    expect(dropsOf(await land([change(1)]))).toEqual([[0, 'value_refused', 'doc']]);
    expect(dropsOf(await land([change(2), change(2, 'long'), change(2)]))).toEqual([[0, 'value_refused', 'doc']]);
    expect(await table.rows()).toEqual([{ id: 2, v: 'v', doc: 'long' }]);
  });

  it('never touches a column that events do not feed, but resets one that they do', async () => {
    const table = await rig(
      `(id int primary key, serial serial, notes text, email text, token text default gen_random_uuid())`,
    );
    await table.land([{ id: 1, email: 'a@example.com', token: 'given' }]);
    await table.sql(`update TABLE_NAME set notes = 'by hand'`);
    await table.land([{ id: 1 }]);
    expect(await table.rows()).toEqual([
      { id: 1, serial: 1, notes: 'by hand', email: null, token: expect.stringMatching(/^.{36}$/) },
    ]);
  });

  it('stores a key that is a GENERATED ALWAYS identity', async () => {
    const table = await rig(`(id int generated always as identity primary key, v text)`);
    await table.land([
      { id: 5, v: 'a' },
      { id: 5, v: 'b' },
    ]);
    await table.land([{ id: 5, v: 'c' }]);
    expect(await table.rows()).toEqual([{ id: 5, v: 'c' }]);
  });

  it.each([
    ['numeric', '1.0', '1.00', ''],
    ['char(4)', 'a', 'a  ', ''],
    ['jsonb', { a: 1, b: 2 }, { b: 2, a: 1 }, ''],
    [
      '"Off path".citext',
      'Bob',
      'BOB',
      'create schema if not exists "Off path"; create extension if not exists citext schema "Off path"',
    ],
    [
      'text collate caseless',
      'Bob',
      'BOB',
      `create collation if not exists caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false)`,
    ],
  ])('compares keys as %s does', async (type, first, second, prepare) => {
    const hasIcu = (await database.query(`select from pg_collation where collprovider = 'i' limit 1`)).length > 0;
    if (prepare.includes('icu') && !hasIcu) return console.warn('Skipped: this PostgreSQL was built without ICU');
    if (prepare) await database.query(prepare);
    const table = await rig(`(id ${type} primary key, v int)`);
    await table.land([
      { id: first, v: 1 },
      { id: second, v: 2 },
    ]);
    await table.land([{ id: second, v: 3 }]);
    expect(await table.rows('v')).toEqual([{ v: 3 }]);
    await table.land([keyed({ id: second }, null)]);
    expect(await table.count()).toBe(0);
  });

  it('reports the times that updated and deleted rows had', async () => {
    const table = await rig(`(id int primary key, at timestamptz)`, { metricTime: 'at' });
    const years = ['2001', '2005', '2010', '2020'].map((year) => `${year}-01-01T00:00:00.5Z`);
    await table.land(range(3, (id) => ({ id, at: years[id] })));
    const { touched } = await table.land([{ id: 0, at: years[3] }, keyed('2', null)]);
    const isTouched = (time) =>
      touched.some(({ fromUs, toUs }) => fromUs <= Date.parse(time) * 1000 && Date.parse(time) * 1000 <= toUs);
    expect(years.map(isTouched)).toEqual([true, false, true, true]);
  });

  it('drops a bad value even though a later event of its key would hide it', async () => {
    const table = await rig(`(id int primary key, span int4range)`);
    const landed = await table.land([
      { id: 1, span: 'bad' },
      { id: 1, span: '[1,2)' },
    ]);
    expect(dropsOf(landed)).toEqual([[0, 'value_refused', 'span']]);
  });

  it('drops an event without a key or a version', async () => {
    const table = await rig(`(id serial primary key, version int default 0)`, { version: 'version' });
    const landed = await table.land([{ version: 1 }, { id: 1 }, { id: 1, version: null }, { id: 1, version: 1 }]);
    expect(dropsOf(landed)).toEqual([
      [0, 'value_missing', 'id'],
      [1, 'value_missing', 'version'],
      [2, 'value_missing', 'version'],
    ]);
  });

  it('lets a delete wait for the children of its row', async () => {
    const table = await rig(`(id int primary key)`);
    await table.land([{ id: 1 }, { id: 2 }]);
    await table.sql(
      `create table TABLE_NAME_child as select 1 as id; alter table TABLE_NAME_child add foreign key (id) references TABLE_NAME`,
    );
    const tombstones = [keyed('1', null), keyed('2', null)];
    await expect(table.land(tombstones)).rejects.toMatchObject({ code: 'parent_row_awaited' });
    expect((await table.land(tombstones, { ageMs: Infinity })).drops).toMatchObject([
      { offset: 0, code: 'row_foreign_key_failed' },
    ]);
    expect(await table.rows()).toEqual([{ id: 1 }]);
  });

  it('upserts across partitions', async () => {
    const table = await rig(`(id int, at timestamptz, v int, primary key (id, at)) partition by range (at)`, {
      key: ['id', 'at'],
      metricTime: 'at',
      partitionBy: 'day',
    });
    const times = [0, 5].map((days) => new Date(Date.now() - days * 86_400_000).toISOString());
    for (const v of [1, 2]) await table.land(times.map((at) => ({ id: 1, at, v })));
    expect(await table.rows('v')).toEqual([{ v: 2 }, { v: 2 }]);
  });

  it('waits when the key has lost its index', async () => {
    const table = await rig(`(id int primary key)`);
    await table.sql('alter table TABLE_NAME drop constraint TABLE_NAME_pkey');
    await expect(table.land([{ id: 1 }])).rejects.toMatchObject({ code: 'key_not_unique' });
  });
});

it('writes a key that changes a thousand times only once', async () => {
  const table = await landingRig(database, `(id int primary key, n int check (n >= 0))`, { key: 'id' });
  expect(await table.land(range(3000, (n) => ({ id: n % 3, n })))).toMatchObject({ stored: 3000, rowCount: 3 });
  expect(await table.rows('n')).toEqual([{ n: 2997 }, { n: 2998 }, { n: 2999 }]);
});

it('overwrites whole rows by integer keys of any size, stored or not', async () => {
  const KEYS = ['-9223372036854775808', '-4294967297', '-1', '0', '7', '4294967296', '4294967303'];
  const NEIGHBOURS_AS_ONE_DOUBLE = ['9007199254740992', '9007199254740993'];
  const batch = fc.array(fc.constantFrom(...KEYS, ...NEIGHBOURS_AS_ONE_DOUBLE), { minLength: 1, maxLength: 5 });
  const table = await landingRig(database, `(id bigint primary key, n int)`, { key: 'id' });
  const property = fc.asyncProperty(fc.array(batch, { minLength: 2, maxLength: 4 }), async (batches) => {
    await table.sql('delete from TABLE_NAME');
    const expected = new Map();
    let n = 0;
    for (const ids of batches) {
      const events = ids.map((id) => ({ id, n: ++n }));
      for (const event of events) expected.set(event.id, event);
      expect(await table.land(events)).toMatchObject({ stored: ids.length, rowCount: new Set(ids).size });
    }
    expect(new Set(await table.rows('id::text, n'))).toEqual(new Set(expected.values()));
  });
  await fc.assert(property, { seed: 5, numRuns: 25 });
});

describe('wherever a stream is cut into batches', () => {
  const COLUMNS = `id int primary key, version int, qty int check (qty <> 3), label text, code int, born text default 'new'`;

  /** The rules of keyed tables, for one event at a time. */
  function play(events, { version, onConflict, keepAbsent }, uniqueCode) {
    const rows = new Map([[0, { id: 0, version: 2, qty: 1, label: 'old', code: 0, born: 'old' }]]);
    const fed = new Set();
    const outcome = { skipped: 0, dropped: [] };
    events.forEach(({ tombstone, ...event }, offset) => {
      if (tombstone) return void rows.delete(event.id);
      const given = Object.fromEntries(Object.entries(event).filter(([, value]) => value !== undefined));
      for (const name of Object.keys(given)) fed.add(name);
      const stored = rows.get(event.id);
      if (stored && (onConflict === 'skip' || (version && event.version < stored.version)))
        return void outcome.skipped++;
      const resets = keepAbsent ? {} : Object.fromEntries([...fed].map((name) => [name, null]));
      const row = { qty: null, label: null, code: null, born: 'new', ...stored, ...resets, ...given };
      const clashes =
        uniqueCode &&
        row.code !== null &&
        [...rows.values()].some(({ id, code }) => id !== row.id && code === row.code);
      if (row.qty === 3 || clashes) outcome.dropped.push(offset);
      else rows.set(row.id, row);
    });
    return { ...outcome, rows: [...rows.values()].sort((left, right) => left.id - right.id) };
  }

  const small = (max) => fc.integer({ min: 0, max });
  const maybe = (values) => fc.oneof(values, values, values, fc.constantFrom(null, undefined));
  const event = fc.record({
    id: small(4),
    version: small(4),
    qty: maybe(small(7)),
    label: maybe(fc.constantFrom('a', 'b', '')),
    code: maybe(small(5)),
    tombstone: small(5).map((roll) => roll === 0),
  });

  it.each([
    [{}, ''],
    [{ version: 'version' }, ''],
    [{ onConflict: 'skip' }, ''],
    [{ keepAbsent: true }, ''],
    [{ keepAbsent: true, version: 'version' }, ''],
    [{}, ', unique (code)'],
    [{ keepAbsent: true, version: 'version' }, ', unique (code)'],
  ])('the table, the skips and the drops are those of one event at a time: %j%s', async (entry, unique) => {
    const table = await landingRig(database, `(${COLUMNS}${unique})`, { key: 'id', ...entry });
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.array(event, { minLength: 1, maxLength: 14 }), { minLength: 1, maxLength: 3 }),
        async (batches) => {
          await table.sql(`
          delete from TABLE_NAME; delete from weir.fed_columns where table_name = 'TABLE_NAME';
          insert into TABLE_NAME values (0, 2, 1, 'old', 0, 'old')`);
          const outcome = { skipped: 0, dropped: [] };
          let firstOffset = 0;
          for (const batch of batches) {
            const messages = batch.map(({ tombstone, ...row }) => keyed(String(row.id), tombstone ? null : row));
            const { skipped, drops } = await table.landParcels([parcelOf(messages, { firstOffset })]);
            outcome.skipped += skipped;
            outcome.dropped.push(...drops.map(({ offset }) => offset));
            firstOffset += batch.length;
          }
          expect({ ...outcome, rows: await table.rows() }).toEqual(play(batches.flat(), entry, unique !== ''));
        },
      ),
      { seed: 12, numRuns: 20 },
    );
  });
});
