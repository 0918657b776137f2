import fc from 'fast-check';
import { createDatabase } from '../../../../tests/support';
import { dropsOf, keyed, landingRig, parcelOf, range } from '../../../../tests/support/landing';
import { Lander } from '../lander';

let database;
beforeAll(async () => void (database = await createDatabase()));
afterAll(() => database.drop());
const rig = (definition, entry?) => landingRig(database, definition, entry);

const trigger = (body, when = 'before') => `
  create function TABLE_NAME_body() returns trigger language plpgsql as $$ begin ${body}; return new; end $$;
  create trigger body ${when} insert on TABLE_NAME for each row execute function TABLE_NAME_body()`;

describe('a row that PostgreSQL refuses', () => {
  it('is dropped with its bytes, among other bad events, and its neighbours land', async () => {
    const table = await rig(`(id int, qty int check (qty > 0))`);
    const messages = range(1000, (id) => ({ id, qty: 1 }));
    Object.assign(messages, { 10: '{"id":', 20: '', 30: '{"qty":"many"}', 40: '{"qty":-4}' });
    const landed = await table.land(messages);
    expect(await table.count()).toBe(996);
    expect(landed.drops.map(({ payload }) => String(payload))).toEqual(['{"id":', '', '{"qty":"many"}', '{"qty":-4}']);
    expect(landed.drops[3]).toMatchObject({
      code: 'row_check_failed',
      column: 'qty',
      message: expect.stringContaining('qty_check'),
    });
  });

  it.each([
    ['a deferred unique constraint', `(v text unique deferrable initially deferred)`, '', 'a', 'row_duplicate'],
    ['an index on an expression', `(v text)`, 'create unique index on TABLE_NAME (lower(v))', 'A', 'row_duplicate'],
    ['an exclusion constraint', `(v text, exclude (v with =))`, '', 'a', 'row_duplicate'],
    [
      'a domain',
      `(v text)`,
      `create domain TABLE_NAME_d text check (value < 'x'); alter table TABLE_NAME alter v type TABLE_NAME_d`,
      'z',
      'row_check_failed',
    ],
    ['a check that cannot be computed', `(v text check (1 / length(v) > 0))`, '', '', 'value_refused'],
    [
      'a generated column',
      `(v text, size int generated always as (length(v)) stored check (size < 2))`,
      '',
      'zz',
      'row_check_failed',
    ],
    ['a trigger', `(v text)`, trigger(`if new.v = 'z' then raise 'no z'; end if`), 'z', 'row_refused_by_trigger'],
    [
      'the size of an index entry',
      `(v text unique)`,
      '',
      range(3000, (n) => (n * n * 7919).toString(36)).join(''),
      'row_too_large',
    ],
  ])('is dropped when that is for %s', async (_, definition, setUp, bad, code) => {
    const table = await rig(definition);
    if (setUp) await table.sql(setUp);
    const landed = await table.land([{ v: 'a' }, { v: bad }, { v: 'b' }]);
    expect(landed.drops).toMatchObject([{ offset: 1, code }]);
    expect(await table.rows('v')).toEqual([{ v: 'a' }, { v: 'b' }]);
  });

  it.each([
    ['bit(3)', '101', ['1010', '10']],
    ['varbit(3)', '101', ['1011']],
    ['bit(3)[]', '{101}', ['{1010}']],
    ['three_bits', '101', ['1010']],
    ['char(3)', 'abc', ['abcd', 'abc ']],
    ['varchar(3)[]', '{abc}', ['{abcd}']],
    ['interval(0)', '00:00:01', ['1.4 seconds']],
    ['interval day', '1 day', ['1 day 02:00']],
    ['timetz(0)', '09:00:00+00', ['09:00:00.4+00']],
  ])('is dropped if %s would cut, pad or round its value, and never meets a stored key', async (type, good, bad) => {
    if (type === 'three_bits') await database.query('create domain three_bits as bit(3)');
    for (const entry of [{}, { key: 'v' }]) {
      for (const setUp of ['select', trigger('null')]) {
        const table = await rig(`(v ${type} primary key, n int)`, entry);
        await table.sql(setUp);
        await table.land([{ v: good, n: 1 }]);
        const changes = bad.map((v) => ({ v, n: 2 }));
        const deletes = entry.key ? bad.map((v) => keyed({ v }, null)) : [];
        for (const messages of [changes, deletes]) {
          const { drops } = await table.land(messages);
          expect(drops).toMatchObject(messages.map(() => ({ column: 'v', code: expect.stringMatching(/^value_/) })));
        }
        expect(await table.rows('v::text, n')).toEqual([{ v: good, n: 1 }]);
      }
    }
  });

  it('is not dropped for an interval that its column may round', async () => {
    const table = await rig(`(v interval(0))`, { columns: { v: { round: true } } });
    await table.land([{ v: '1.4 seconds' }]);
    expect(await table.rows('v::text')).toEqual([{ v: '00:00:01' }]);
  });

  it('is not dropped for a value that a trigger mends', async () => {
    const table = await rig(`(n int check (n > 0))`);
    await table.sql(trigger('new.n := abs(new.n)'));
    expect(dropsOf(await table.land([{ n: -1 }, { n: 0 }]))).toEqual([[1, 'row_check_failed', 'n']]);
  });

  it("is dropped when the database's encoding lacks one of its characters", async () => {
    const name = `${database.name}_latin`;
    await database.query(`create database ${name} encoding 'latin1' locale 'C' template template0`);
    const { Database, migrate } = await import('@weir/database');
    const latin = new Database({ url: database.url.replace(database.name, name) });
    try {
      await migrate(latin);
      const table = await landingRig(latin, `(v text)`);
      expect((await table.land(['é', 'a', '雪', 'b'].map((v) => ({ v })))).drops).toMatchObject([
        { offset: 2, code: 'value_refused' },
      ]);
      expect(await table.rows()).toEqual([{ v: 'a' }, { v: 'b' }, { v: 'é' }]);
    } finally {
      await latin.close();
      await database.query(`drop database ${name} with (force)`);
    }
  });

  it('waits for its parent during the grace period, and only then is dropped', async () => {
    const parents = await rig(`(id int primary key)`);
    const table = await rig(`(parent int references ${parents.name} deferrable initially deferred)`);
    await parents.land([{ id: 1 }]);
    const children = [{ parent: 1 }, { parent: 2 }, { parent: 3 }, { parent: null }];
    await expect(table.land(children, { ageMs: 29_000 })).rejects.toMatchObject({ code: 'parent_row_awaited' });
    await parents.land([{ id: 2 }]);
    expect(dropsOf(await table.land(children, { ageMs: 30_000 }))).toEqual([[2, 'row_foreign_key_failed', 'parent']]);
    expect(await table.count()).toBe(3);
  });

  it.each([
    ['sifted', ''],
    ['applied one by one', trigger('null')],
  ])('costs few transaction ids and little dead heap when its slice is %s', async (_, setUp) => {
    const table = await rig(`(id int check (id % 100 <> 50))`);
    if (setUp) await table.sql(setUp);
    expect(await table.land(range(10_000, (id) => ({ id })))).toMatchObject({
      stored: 9900,
      rowCount: 9900,
      dropped: 100,
    });
    const [{ writers, pages }] = await table.sql(
      `select count(distinct xmin::text) as writers, pg_relation_size('TABLE_NAME') / 8192 as pages from TABLE_NAME`,
    );
    expect(writers).toBeLessThanOrEqual(2);
    expect(pages).toBeLessThan(2.2 * (10_000 / 226));
  });

  it('is found behind a trigger however near or far the refused rows lie', async () => {
    const table = await rig(`(id int primary key, n int)`);
    await table.sql(trigger(`if new.n = 0 then raise 'no'; end if`));
    const rows = fc.array(fc.record({ id: fc.nat(2000), n: fc.nat(25) }), { minLength: 100, maxLength: 300 });
    const property = fc.asyncProperty(rows, async (events) => {
      await table.sql('delete from TABLE_NAME');
      const ids = new Set();
      const refused = events.flatMap(({ id, n }, offset) => (n === 0 || ids.has(id) ? [offset] : (ids.add(id), [])));
      const { drops, rowCount } = await table.land(events);
      expect([drops.map(({ offset }) => offset), rowCount]).toEqual([refused, ids.size]);
      expect(await table.rows()).toEqual(events.filter((_, at) => !refused.includes(at)).sort((a, b) => a.id - b.id));
    });
    await fc.assert(property, { seed: 4, numRuns: 10 });
  });

  it('is sifted out for a domain or an enum, so that the rest still go by one COPY', async () => {
    await database.query(`create domain positive int check (value > 0); create type size as enum ('s', 'm')`);
    const table = await rig(`(n positive check (n < 9), size size)`);
    const landed = await table.land(
      [
        [1, 's'],
        [0, 's'],
        [2, 'xl'],
        [9, 'm'],
        [null, null],
        [3, 'm'],
      ].map(([n, size]) => ({ n, size })),
    );
    expect(dropsOf(landed)).toEqual([
      [1, 'row_check_failed', 'n'],
      [2, 'value_refused', 'size'],
      [3, 'row_check_failed', 'n'],
    ]);
    expect(await table.sql('select distinct cmin::text from TABLE_NAME')).toHaveLength(1);
  });

  it('is the same row that inserting one by one refuses, for the same constraint', async () => {
    const parents = await rig(`(id int primary key)`);
    await parents.land([{ id: 0 }, { id: 1 }]);
    const definition = `(id int primary key, a numeric unique, b int check (b > 0), c text default gen_random_uuid() check (c <> 'x'), p int references ${parents.name})`;
    const [table, model] = [await rig(definition), await rig(definition)];
    const small = (max) => fc.integer({ min: 0, max });
    const row = fc.record({
      id: small(12),
      a: fc.option(small(12)),
      b: small(5),
      c: fc.constantFrom('x', 'y', 'y', 'z', undefined),
      p: fc.option(small(2)),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(fc.array(row, { maxLength: 12 }), { maxLength: 3 }), async (batches) => {
        await table.sql(`delete from TABLE_NAME; delete from ${model.name}`);
        for (const batch of batches) {
          const expected = [];
          await database.transaction(async (session) => {
            for (const [offset, event] of batch.entries()) {
              const values = Object.values(event).map((value) =>
                value === undefined ? 'default' : value === null ? 'null' : `'${value}'`,
              );
              await session
                .execute(`savepoint one; insert into ${model.name} (${Object.keys(event)}) values (${values})`)
                .catch(async ({ cause }) => {
                  expected.push([offset, cause.constraint.replace(model.name, '')]);
                  await session.execute('rollback to one');
                });
            }
          });
          const { drops } = await table.land(batch, { ageMs: Infinity, acceptRefusals: true });
          expect(
            drops.map(({ offset, message }) => [offset, new RegExp(`"${table.name}(_\\w+)"`).exec(message)[1]]),
          ).toEqual(expected);
        }
        expect(await table.rows('id, a, b, p')).toEqual(await model.rows('id, a, b, p'));
      }),
      { seed: 3, numRuns: 30 },
    );
  });
});

describe('a fault of the set-up that looks like a bad row', () => {
  it.each([
    ['column_unfed', `(id int)`, `delete from TABLE_NAME; alter table TABLE_NAME add region text not null`],
    ['column_unfed', `(id int)`, `alter table TABLE_NAME add n int default 0, add check (n > 0) not valid`],
    ['sequence_spent', `(id int, n smallserial)`, `select setval('TABLE_NAME_n_seq', 32767)`],
    [
      'sequence_spent',
      `(id int, n bigserial)`,
      `alter table TABLE_NAME alter n type int; select setval('TABLE_NAME_n_seq', 2147483647)`,
    ],
    [
      'sequence_stale',
      `(id int, n serial primary key)`,
      `select setval('TABLE_NAME_n_seq', 1, false); insert into TABLE_NAME select 0, generate_series(2, 20)`,
    ],
    [
      'sequence_stale',
      `(id int, n int generated always as identity, unique (id, n))`,
      `insert into TABLE_NAME overriding system value select 2, generate_series(2, 20)`,
    ],
    [
      'trigger_failed',
      `(id int)`,
      `create table TABLE_NAME_log (who text not null); ${trigger(
        'insert into TABLE_NAME_log values (null)',
        'after',
      )}`,
    ],
    ['table_missing', `(id int)`, `drop table TABLE_NAME`],
  ])('drops nothing, and is named %s: %s', async (code, definition, breakage) => {
    const table = await rig(definition);
    await table.land([{ id: 1 }]);
    await table.sql(breakage);
    const onDrops = jest.fn();
    await expect(table.land([{ id: 2 }], { onDrops, acceptRefusals: true })).rejects.toMatchObject({
      code,
      recovery: 'retry',
    });
    expect(onDrops).not.toHaveBeenCalled();
  });

  it('names a missing partition, while a check on a partition drops its row', async () => {
    const table = await rig(`(id int) partition by range (id)`);
    await table.sql(
      `create table TABLE_NAME_low partition of TABLE_NAME (check (id <> 5)) for values from (0) to (10)`,
    );
    expect(dropsOf(await table.land([{ id: 1 }, { id: 5 }]))).toEqual([[1, 'row_check_failed', 'id']]);
    await expect(table.land([{ id: 1 }, { id: 10 }])).rejects.toMatchObject({ code: 'partition_missing' });
  });

  it('is told from an event that lacks a NOT NULL field which others have', async () => {
    const table = await rig(`(id int, name text not null)`);
    expect(dropsOf(await table.land([{ id: 1 }, { id: 2, name: 'b' }, { id: 3 }]))).toEqual([
      [0, 'value_missing', 'name'],
      [2, 'value_missing', 'name'],
    ]);
  });
});

describe('100 refusals running for one cause', () => {
  const bad = (count) => range(count, () => ({ n: -1 }));

  it('stop the table, unless the operator accepts them', async () => {
    const table = await rig(`(n int check (n > 0))`);
    expect(await table.land([...bad(99), { n: 1 }, ...bad(99), { n: 1 }])).toMatchObject({ dropped: 198 });
    await expect(table.land(bad(100))).rejects.toMatchObject({ code: 'refusals_in_a_row' });
    expect(await table.land(bad(100), { acceptRefusals: true })).toMatchObject({ dropped: 100 });
  });

  it('are counted across batches and processes', async () => {
    const table = await rig(`(n int check (n > 0))`);
    const landElsewhere = (messages) =>
      database.transaction((session) =>
        new Lander({}).land(
          session,
          table.spec,
          (async function* () {
            yield parcelOf(messages);
          })(),
          { ageMs: 0, onDrops: async () => undefined },
        ),
      );
    for (let batch = 0; batch < 3; batch++) await landElsewhere(bad(33));
    await expect(landElsewhere(bad(1))).rejects.toMatchObject({ code: 'refusals_in_a_row' });
    await table.land([{ n: 1 }]);
    expect(await table.land(bad(1))).toMatchObject({ dropped: 1 });
  });
});
