import { parseCatalog } from '@weir/catalog';
import { distributeMarks, UserSql } from '@weir/user-sql';
import fc from 'fast-check';
import { createDatabase, unique } from '../../../tests/support';
import { bruteForceWindows, storedWindows } from '../../../tests/support/brute-force-windows';
import { backfillWindow, previewWindow, readStates, tryWindow, WindowDefinition, WindowRunner } from '.';

const T0 = Date.UTC(2022, 5, 1);
const SECOND = 1000;
const HOUR = 3600 * SECOND;
const DAY = 24 * HOUR;

let database;
let userSql;

beforeAll(async () => {
  database = await createDatabase();
  await database.query(`alter database ${database.name} set synchronous_commit = off`);
  userSql = new UserSql({ databaseUrl: database.url });
});

afterAll(async () => {
  await userSql.close();
  await database.drop();
});

/** A table with one window on it. The test stands in for landing: it writes rows and marks, and moves the watermark. */
async function open(window, tableOptions = {}) {
  const table = unique('events');
  const into = `reports.${table}`;
  await database.query(`
    create table ${table} (id integer, at timestamptz, "group" text, value integer);
    create index on ${table} (at);
    insert into weir.catalog_entries values
      ('tables', '${table}', '{}', 'file'), ('connections', '${table}', '{"table": "${table}"}', 'file');
    insert into weir.positions (connection, topic, partition, first_offset, next_offset, end_offset)
      values ('${table}', 'topic', 0, 0, 0, 0)`);
  const define = (changes = {}, version = 1) => {
    const select = { events: 'count(*)', total: 'sum(value)' };
    const windows = { [table]: { table, into, groupBy: ['group'], select, ...window, ...changes } };
    const tables = { [table]: { metricTime: 'at', ...tableOptions } };
    return WindowDefinition.named(parseCatalog({ tables, windows }, version), table);
  };
  const newRunner = (definition = define()) => new WindowRunner({ database, userSql }, definition);
  const change = (statement, values?) =>
    database.query(
      `with changed as (${statement} returning at)
       insert into weir.marks (table_name, from_time, to_time) select '${table}', at, at from changed`,
      values,
    );
  const replicas = [newRunner(), newRunner()];
  let completeUs = -Infinity;

  /** Steps as the scheduler would, which proves too that `dueAfterUs` misses nothing. */
  async function settle(runners = replicas) {
    for (;;) {
      const marked = (await distributeMarks(database)).has(`window:${table}`);
      const [state] = await readStates(database, table);
      const due = runners.filter((runner) => {
        const afterUs = runner.dueAfterUs(state, marked);
        return afterUs === 'now' || afterUs < completeUs;
      });
      if (due.length === 0 && !state?.stale.length) return;
      await Promise.all(due.map((runner) => runner.step()));
    }
  }

  return {
    table,
    into,
    define,
    newRunner,
    replicas,
    settle,
    change,
    insert: (rows) =>
      change(
        `insert into ${table} select id, to_timestamp(0) + "timeMs" * interval '1 ms', "group", value
         from json_to_recordset($1) r (id integer, "timeMs" bigint, "group" text, value integer)`,
        [JSON.stringify(rows.map((row) => ({ group: 'a', value: 1, ...row })))],
      ),
    async completeUntil(timeMs) {
      completeUs = timeMs * 1000;
      await database.query('update weir.positions set watermark = $1 where connection = $2', [new Date(timeMs), table]);
      await settle();
    },
    rows: () => database.query(`select date_part('epoch', at) * 1000 as "timeMs", "group", value from ${table}`),
    /** Start and end in seconds after `T0`, events and revision. */
    async results() {
      const rows = await database.query(`select * from ${into} order by window_end, window_start`);
      return rows.map((row) => [
        (row.window_start - T0) / SECOND,
        (row.window_end - T0) / SECOND,
        row.events,
        row.revision,
      ]);
    },
  };
}

const at = (...seconds) => seconds.map((second) => ({ timeMs: T0 + second * SECOND }));

describe('every kind of window equals a brute-force computation', () => {
  const second = fc.integer({ min: 0, max: 120 });
  const row = fc.record({
    id: fc.nat(30),
    timeMs: second.map((each) => T0 + each * SECOND),
    group: fc.constantFrom('a', 'b', null),
    value: fc.nat(100),
  });
  const round = fc.record({
    rows: fc.array(row, { maxLength: 12 }),
    deleted: fc.nat(30),
    advanceSeconds: fc.nat(40),
    restart: fc.boolean(),
  });

  it.each([
    [{ tumbling: '10s' }],
    [{ tumbling: '7s', offset: '2s', closed: 'end' }],
    [{ hopping: { size: '25s', hop: '10s' } }],
    [{ hopping: { size: '4s', hop: '10s' }, closed: 'end' }],
    [{ sliding: '15s' }],
    [{ sliding: '15s', select: { events: 'count(*)', total: 'sum(abs(value))' } }],
    [{ session: { gap: '8s' } }],
    [{ session: { gap: '12s', max: '20s' } }],
    [{ session: { gap: '6s', max: '15s' }, closed: 'end' }],
    [{ snapshot: true }],
  ])('%j, under late rows, deletes, restarts and two replicas', async (shape) => {
    const property = fc.asyncProperty(fc.array(round, { minLength: 5, maxLength: 5 }), async (rounds) => {
      const world = await open(shape);
      let completeMs = T0;
      for (const { rows, deleted, advanceSeconds, restart } of rounds) {
        await world.insert(rows);
        await world.change(`delete from ${world.table} where id = $1`, [deleted]);
        if (restart) world.replicas[0] = world.newRunner();
        await world.completeUntil((completeMs += advanceSeconds * SECOND));
        const expected = bruteForceWindows(world.define().spec, await world.rows(), completeMs);
        expect(await storedWindows(database, world.into)).toEqual(expected);
      }
    });
    await fc.assert(property, { seed: 6, numRuns: 3, endOnFailure: true });
  });

  it('for sessions that `max` cuts, when a late row shifts the cuts across several checkpoints', async () => {
    const world = await open({ session: { gap: '5s', max: '100s' } });
    const seconds = Array.from({ length: 45_000 }, (_, index) => (index < 30_000 ? index : index + 60));
    await world.insert(at(...seconds));
    await world.completeUntil(T0 + DAY);
    await world.insert(at(-3));
    await world.settle();

    const expected = bruteForceWindows(world.define().spec, await world.rows(), T0 + DAY);
    expect(await storedWindows(database, world.into)).toEqual(expected);
    const revisions = (await world.results()).map(([start, , , revision]) => `${start < 30_000} ${revision}`);
    expect(new Set(revisions)).toEqual(new Set(['true 2', 'false 1']));
  });
});

describe('a written window', () => {
  it('appears when the watermark reaches its end, and only a change raises its revision', async () => {
    const world = await open({ tumbling: '10s' });
    await world.insert(at(1, 2, 11, 25));
    await world.completeUntil(T0 + 20 * SECOND - 1);
    expect(await world.results()).toEqual([[0, 10, 2, 1]]);

    await world.completeUntil(T0 + 20 * SECOND);
    await world.insert(at(3));
    await world.change(`update ${world.table} set id = 1`);
    await world.settle();
    expect(await world.results()).toEqual([
      [0, 10, 3, 2],
      [10, 20, 1, 1],
    ]);
  });

  it('merges with another session when a late row bridges them', async () => {
    const world = await open({ session: { gap: '10s' } });
    await world.insert(at(0, 15));
    await world.completeUntil(T0 + HOUR);
    expect(await world.results()).toEqual([
      [0, 10, 1, 1],
      [15, 25, 1, 1],
    ]);
    await world.insert(at(8));
    await world.settle();
    expect(await world.results()).toEqual([[0, 25, 3, 2]]);
  });

  it('stays as it is under `late: ignore`, until a backfill', async () => {
    const world = await open({ tumbling: '10s', late: 'ignore' });
    await world.insert(at(1));
    await world.completeUntil(T0 + 15 * SECOND);
    await world.insert(at(2, 12));
    await world.settle();
    expect(await world.results()).toEqual([[0, 10, 1, 1]]);

    const result = await backfillWindow({ database, userSql }, world.define(), T0, T0 + HOUR);
    expect(result).toMatchObject({ written: 0, corrected: 1, removed: 0, to: new Date(T0 + 15 * SECOND) });
    expect(await world.results()).toEqual([[0, 10, 2, 2]]);
  });

  it('is never corrected once it is past retention', async () => {
    const world = await open({ tumbling: '10s' }, { partitionBy: 'day', retention: '30d' });
    await world.completeUntil(T0);
    await world.insert(at(1, 2));
    await world.completeUntil(T0 + HOUR);
    await database.query(`truncate ${world.table}`);
    await world.insert(at(3));
    await world.settle();
    await backfillWindow({ database, userSql }, world.define(), T0, T0 + HOUR);
    expect(await world.results()).toEqual([[0, 10, 2, 1]]);
  });

  it('follows an edit, which a replica with the older catalog does not undo', async () => {
    const world = await open({ tumbling: '10s' });
    await world.insert(at(1, 11));
    await world.completeUntil(T0 + HOUR);
    const select = { events: 'count(*)', most: 'max(value)' };
    await world.settle([world.newRunner(world.define({ tumbling: '20s', select }, 2))]);
    expect(await world.replicas[0].step()).toBeUndefined();
    expect(await database.query(`select events, most from ${world.into}`)).toEqual([{ events: 2, most: 1 }]);
  });

  it('refuses an edit whose results the old column would round', async () => {
    const world = await open({ tumbling: '10s', select: { mean: 'avg(value)::numeric(5,1)' } });
    await world.completeUntil(T0);
    const edited = world.newRunner(world.define({ select: { mean: 'avg(value)' } }, 2));
    await expect(edited.step()).rejects.toThrow(/mean .* is numeric\(5,1\), and the window gives numeric/);
    await database.query(`alter table ${world.into} alter mean type numeric`);
    expect(await edited.step()).toBeDefined();
  });

  it('comes back when its output table is dropped', async () => {
    const world = await open({ tumbling: '10s' });
    await world.insert(at(1));
    await world.completeUntil(T0 + HOUR);
    await database.query(`drop table ${world.into}`);
    await world.insert(at(11));
    await world.settle();
    expect(await world.results()).toEqual([
      [0, 10, 1, 1],
      [10, 20, 1, 1],
    ]);
  });

  it('is not lost while its query fails', async () => {
    const world = await open({ tumbling: '10s', select: { events: 'sum(10 / value)' } });
    await world.completeUntil(T0);
    await world.insert([{ timeMs: T0, value: 0 }]);
    await expect(world.completeUntil(T0 + HOUR)).rejects.toMatchObject({ message: 'division by zero' });
    await database.query(`update ${world.table} set value = 5`);
    await world.settle();
    expect(await world.results()).toEqual([[0, 10, 2, 1]]);
  });
});

describe('a definition', () => {
  it.each([
    [{ tumbling: '1s' }, 2],
    [{ hopping: { size: '2s', hop: '1s' } }, 4],
    [{ sliding: '1s' }, 2],
    [{ session: { gap: '1s' } }, 2],
    [{ snapshot: true }, 2],
  ])('%j crosses a gap of sixty years, and passes over wild times', async (shape, windows) => {
    const world = await open(shape);
    await world.insert([{ timeMs: Date.UTC(1962, 0) }, ...at(0)]);
    await world.change(`insert into ${world.table} (at) values ('infinity'), ('0001-01-01'), ('9999-01-01')`);
    await world.completeUntil(T0 + HOUR);
    expect(await world.results()).toHaveLength(windows);
  });

  it('follows the days of its zone through daylight saving', async () => {
    const world = await open({ tumbling: '1d', zone: 'Europe/Paris' });
    await world.insert(Array.from({ length: 72 }, (_, hour) => ({ timeMs: Date.UTC(2021, 9, 29, 22 + hour) })));
    await world.completeUntil(T0);
    expect((await world.results()).map(([, , events]) => events)).toEqual([24, 25, 23]);
  });

  it.each(['count(*) > 1', 'events > 1 -- busy ones'])(
    'takes `where`, any aggregate and `having: %s`',
    async (having) => {
      const select = {
        events: 'count(*)',
        median: 'percentile_cont(0.5) within group (order by value)',
        all: 'array_agg(value order by value)',
      };
      const world = await open({ tumbling: '10s', groupBy: [], where: 'value < 9 or value > 99', select, having });
      await world.insert([1, 2, 9].map((value) => ({ timeMs: T0, value })).concat(at(11)));
      await world.completeUntil(T0 + HOUR);
      expect(await database.query(`select events, median, "all" from ${world.into}`)).toEqual([
        { events: 2, median: 1.5, all: [1, 2] },
      ]);
    },
  );

  it('reads a name in `having` as the selection, even if the table has the same name', async () => {
    const world = await open({ tumbling: '10s' });
    await world.insert(at(1, 2, 11));
    const window = world.define({ select: { [world.table]: 'count(*)' }, having: `${world.table} > 1` });
    expect((await tryWindow(userSql, window)).rows).toHaveLength(1);
  });

  it('slides over dense rows without aggregating each window anew', async () => {
    const world = await open({ sliding: '10s', groupBy: [], having: 'count(*) >= 9999' });
    await world.insert(Array.from({ length: 10_000 }, (_, index) => ({ timeMs: T0 + index })));
    await world.completeUntil(T0 + HOUR);
    expect(await world.results()).toEqual([
      [-0.002, 9.998, 9999, 1],
      [-0.001, 9.999, 10_000, 1],
      [0, 10, 9999, 1],
    ]);
  });

  it('refuses at once to aggregate each of many dense windows anew', async () => {
    const world = await open({ sliding: '10s', select: { spread: 'stddev(value)' } });
    await world.insert(Array.from({ length: 5_001 }, () => ({ timeMs: T0 })));
    await expect(previewWindow(userSql, world.define(), T0, T0 + HOUR, 10)).rejects.toMatchObject({
      code: 'window_failed',
      cure: expect.stringContaining('hopping'),
    });
  });

  it.each([
    ['numeric', ['1.0', '1.00', '2']],
    ['float8', ['0', '-0', '2']],
    ['interval', ['1 day', '24:00', '2 days']],
    ['jsonb', ['[1.0]', '[1]', '[2]']],
  ])('puts equal groups of %s in one session, however they are spelt', async (type, groups) => {
    const world = await open({ session: { gap: '5s' } });
    await database.query(`alter table ${world.table} alter "group" type ${type} using null`);
    await world.change(
      `insert into ${world.table} (at, "group")
       select $1::timestamptz + n * interval '1 s', text::${type} from unnest($2::text[]) with ordinality g (text, n)`,
      [new Date(T0), groups],
    );
    await world.completeUntil(T0 + HOUR);
    expect(await world.results()).toEqual([
      [1, 7, 2, 1],
      [3, 8, 1, 1],
    ]);
  });

  it('slides plain aggregates of every type to the values and types of the general way', async () => {
    const world = await open({ sliding: '7s' });
    await world.insert(
      Array.from({ length: 90 }, (_, index) => ({
        timeMs: T0 + ((index * 37) % 50) * SECOND,
        group: ['a', null][index % 2],
        value: index % 9 < 4 ? null : (index * 13) % 40,
      })),
    );
    await database.query(`
      alter table ${world.table} add exact numeric, add single real, add double float8, add length interval, add doc json;
      update ${world.table} set exact = value * 0.25, single = value / 4.0, double = value / 8.0,
        length = value * interval '1 min', doc = to_json(value)`);
    const calls = ['value', 'exact', 'single', 'double', 'length']
      .flatMap((column) => ['count', 'sum', 'avg', 'min', 'max'].map((name) => `${name}(${column})`))
      .concat('count(doc)', 'sum(value) / count(*)', 'avg(value + exact)', 'sum(case when value > 9 then 1 end)')
      .concat(`count(*) filter (where "group" = 'a')`, 'max(100 / value) filter (where value <> 0)');
    const rowsOf = async (rewrite) => {
      const select = Object.fromEntries(calls.map((sql, index) => [`a${index}`, rewrite(sql)]));
      return (await previewWindow(userSql, world.define({ select }), T0, T0 + HOUR, 1000)).rows;
    };
    const general = await rowsOf((sql) => `(array[${sql}])[1]`);
    expect(general.length).toBeGreaterThan(50);
    expect(await rowsOf((sql) => sql)).toEqual(general);
  });

  it('reads a `timestamp` in the zone of its column, and corrects it there', async () => {
    const world = await open({ tumbling: '10s' }, { columns: { at: { zone: 'Asia/Kolkata' } } });
    await database.query(`alter table ${world.table} alter at type timestamp`);
    const insert = () =>
      database.query(`
        insert into ${world.table} (at) values ('2022-06-01 05:30:01');
        insert into weir.marks (table_name, from_time, to_time) values ('${world.table}', '2022-06-01 05:30:01Z', '2022-06-01 05:30:01Z')`);
    await insert();
    await world.completeUntil(T0 + 10 * SECOND);
    expect(await world.results()).toEqual([[0, 10, 1, 1]]);
    await insert();
    await world.settle();
    expect(await world.results()).toEqual([[0, 10, 2, 2]]);
  });

  it('reads as the login for queries, which needs no right to the output and can change nothing', async () => {
    const world = await open({ tumbling: '10s' });
    const role = unique('reader');
    await database.query(`create role ${role} login password 'secret'; grant select on ${world.table} to ${role}`);
    const url = Object.assign(new URL(database.url), { username: role, password: 'secret' }).href;
    const restricted = new UserSql({ queryDatabaseUrl: url });
    const run = (changes) => new WindowRunner({ database, userSql: restricted }, world.define(changes, 2)).step();
    try {
      await world.insert(at(1));
      await world.completeUntil(T0 + HOUR);
      await run({ select: { login: 'max(current_user::text)' } });
      expect(await database.query(`select login from ${world.into}`)).toEqual([{ login: role }]);
      await expect(run({ where: 'exists (select from weir.positions)' })).rejects.toMatchObject({
        code: 'privilege_missing',
      });
      await expect(
        run({ having: `true)) r; commit; drop table ${world.table}; select * from (select (1` }),
      ).rejects.toThrow(/multiple commands|syntax/);
      expect(await world.rows()).toHaveLength(1);
    } finally {
      await restricted.close();
      await database.query(`drop owned by ${role}; drop role ${role}`);
    }
  });

  it("is not run under Weir's own login if it came through the API", async () => {
    const world = await open({ tumbling: '10s' });
    const { spec, catalog } = world.define();
    const window = new WindowDefinition(spec, { ...catalog, editedInConsole: new Set([`windows.${spec.name}`]) });
    await expect(world.newRunner(window).step()).rejects.toMatchObject({ code: 'sql_not_allowed' });
  });

  it('can be tried and previewed without a write', async () => {
    const world = await open({ session: { gap: '5s' }, groupBy: [] });
    await world.insert(at(0, 4, 20, 40));
    expect(await previewWindow(userSql, world.define(), T0 + 5 * SECOND, T0 + 25 * SECOND, 10)).toEqual({
      columns: ['window_start', 'window_end', 'events', 'total'],
      rows: [
        ['2022-06-01 00:00:00+00', '2022-06-01 00:00:09+00', '2', '2'],
        ['2022-06-01 00:00:20+00', '2022-06-01 00:00:25+00', '1', '1'],
      ],
      truncated: false,
    });
    const tried = await tryWindow(userSql, world.define(), 1);
    expect(tried).toMatchObject({
      rows: [['2022-06-01 00:00:40+00', '2022-06-01 00:00:45+00', '1', '1']],
      truncated: true,
    });
    expect(await database.query(`select to_regclass($1) as found`, [world.into])).toEqual([{ found: null }]);
  });

  it('never takes over a table that was made for something else', async () => {
    await database.query('create table customers (id integer)');
    const world = await open({ tumbling: '10s', into: 'customers' });
    await expect(world.settle()).rejects.toMatchObject({ code: 'window_failed' });
  });
});
