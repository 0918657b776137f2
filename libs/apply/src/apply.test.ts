import { CatalogWatcher, editFromYaml, readCatalog, readChanges } from '@weir/catalog';
import { loadSettings } from '@weir/settings';
import { describeTable, ensurePartitions, isWidening } from '@weir/tables';
import { createDatabase, eventually } from '../../../tests/support';
import { applyCatalog, exportCatalog, toYaml } from '.';

let database;
beforeAll(async () => (database = await createDatabase({ migrated: false })));
afterAll(() => database.drop());

const apply = (text, options = {}) =>
  applyCatalog(database, editFromYaml(text), {
    settings: loadSettings({}),
    source: 'file',
    author: 'test',
    ...options,
  });
const typesOf = async (table) =>
  (await describeTable(database, table)).columns.map(({ name, typeName }) => `${name} ${typeName}`);

it('leaves no trace of a dry run, even in a new database', async () => {
  const { steps } = await apply('tables: { dry: { columns: { id: bigint } } }', { dryRun: true });
  expect(steps).toEqual(['create table dry']);
  expect(await database.query(`select to_regclass('dry') as "table", to_regnamespace('weir') as schema`)).toEqual([
    { table: null, schema: null },
  ]);
});

it('creates a table with awkward names, defaults, a key and a time index, and then has nothing to do', async () => {
  const file = `tables:
  Shop.order:
    columns:
      userId: BigSerial
      order: { type: "decimal(12, 2)", default: 1.5, notNull: true }
      a"b: { type: "varchar(9)[]" }
      constructor: { type: char, default: "'" }
      at: { type: timestamptz(3), default: now() }
    key: userId
    metricTime: at
    unknownFields: { into: extra }`;
  expect((await apply(file)).steps).toEqual(['create table Shop.order', 'index Shop.order on at']);
  expect(await typesOf('Shop.order')).toEqual([
    'userId bigint',
    'order numeric(12,2)',
    'a"b character varying(9)[]',
    'constructor character(1)',
    'at timestamp(3) with time zone',
    'extra jsonb',
  ]);
  expect(await database.query('insert into "Shop"."order" default values returning "order", constructor')).toEqual([
    { order: '1.50', constructor: "'" },
  ]);
  expect(await apply(file)).toMatchObject({ changes: [], steps: [], notices: [] });
  expect(await apply(toYaml(await exportCatalog(database)), { prune: true })).toMatchObject({ changes: [], steps: [] });
});

it.each([
  'int); drop table kept; --',
  'int, b int',
  'int primary key',
  'text from pg_sleep(9)',
  'record',
  'numeric(0)',
  'nope.t',
])('takes %j for no type, and changes nothing', async (type) => {
  const file = JSON.stringify({ tables: { fine: { columns: { a: 'int' } }, typed: { columns: { a: type } } } });
  await expect(apply(file)).rejects.toMatchObject({
    problems: [{ path: ['tables', 'typed', 'columns', 'a', 'type'] }],
  });
  await expect(describeTable(database, 'fine')).rejects.toMatchObject({ code: 'table_missing' });
});

it('adds and widens columns, keeps those left out, and refuses what would lose data', async () => {
  await apply('tables: { drift: { columns: { id: int, note: varchar(5), old: text } } }');
  await database.query(`insert into drift values (1, 'hello', null)`);
  const { notices } = await apply('tables: { drift: { columns: { id: bigint, note: text, coupon: text } } }');
  expect(await typesOf('drift')).toEqual(['id bigint', 'note text', 'old text', 'coupon text']);
  expect(notices).toEqual([expect.stringMatching(/old of drift stays/)]);

  const error = await apply(`tables:
  drift:
    columns:
      id: int
      old: { notNull: true }
      Note: text
      n: { type: int, default: many }
    key: id
    metricTime: coupon`).catch((thrown) => thrown);
  expect(error.problems.map(({ line, message }) => `${line} ${message}`)).toEqual([
    expect.stringMatching(/^4 .*could lose data/),
    expect.stringMatching(/^5 .*contains null values/),
    expect.stringMatching(/^6 .*spells this column `note`/),
    expect.stringMatching(/^7 invalid input syntax/),
    expect.stringMatching(/^8 .*unique index on exactly \(id\)/),
    expect.stringMatching(/^9 .*not a time/),
  ]);
});

it.each([
  ['integer', 'numeric(10,0)', true],
  ['integer', 'numeric(10,1)', false],
  ['numeric(10,0)', 'integer', false],
  ['numeric(9,0)', 'integer', true],
  ['numeric(12,2)', 'numeric(12,3)', false],
  ['numeric', 'numeric(99,9)', false],
  ['text', 'character varying(9)', false],
  ['bigint', 'double precision', false],
])('judges whether %s to %s loses nothing', (from, to, expected) => {
  expect(isWidening(from, to)).toBe(expected);
});

it('says when a table of someone else lacks an index, and will not partition it', async () => {
  await database.query('create table theirs (at timestamptz)');
  const { notices } = await apply('tables: { theirs: { metricTime: at } }');
  await database.query(/Add one: (.*)/.exec(notices[0])[1]);
  expect((await apply('tables: { theirs: { metricTime: at } }')).notices).toEqual([]);
  await expect(apply('tables: { theirs: { metricTime: at, partitionBy: day } }')).rejects.toThrow('not partitioned');
  await expect(apply('tables: { thiers: {} }')).rejects.toThrow('Did you mean `theirs`?');
});

it('refuses a mapping that landing would stop at', async () => {
  const file = (column) => `tables: { mapped: { columns: { c: ${column} } } }`;
  await expect(apply(file('{ type: date, format: YYYY-MM-DD }'))).rejects.toThrow('unknown token YYYY');
  await expect(apply(file('{ type: int, value: many }'))).rejects.toMatchObject({ code: 'catalog_invalid' });
});

it("checks a window's SQL, and creates its output for probes to watch", async () => {
  await apply('tables: { sold: { columns: { at: timestamptz, amount: int }, metricTime: at } }');
  const file = (sql) => `windows:
  totals: { table: sold, tumbling: 1h, select: { total: ${sql} }, into: totals }
tables: { totals: { metricTime: window_end } }
probes: { daily: { table: totals, per: day, groupBy: totl, metrics: [rows] } }`;
  await expect(apply(file('sum(amout)'))).rejects.toThrow(/line 2: windows.totals: column "amout" does not exist/);
  expect(await apply(file('sum(amount)'))).toMatchObject({
    steps: ['create table totals'],
    notices: [expect.stringContaining('Did you mean `total`?')],
  });
});

it('demands start when a table has rows that the topic may repeat', async () => {
  const connect = (name, rest) => apply(`tables: { moved: {}, own: {} }\nconnections: { ${name}: { ${rest} } }`);
  await database.query('create table moved as select 1 as id; create table own (id int)');
  await expect(connect('move', 'topic: a, table: moved')).rejects.toThrow('moved already has rows');
  await connect('move', 'topic: a, table: moved, start: { group: connect-a }');

  await connect('first', 'topic: a, table: own');
  await database.query('insert into own values (1)');
  await connect('second', 'topic: b, table: own');
  await expect(connect('renamed', 'topic: a, table: own')).rejects.toThrow('own already has rows');
  expect(await database.query(`select connection from weir.catalog_feeds where table_name = 'own' order by 1`)).toEqual(
    [{ connection: 'first' }, { connection: 'second' }],
  );
});

it('needs consent for a retention that deletes rows', async () => {
  const file = (more) =>
    `tables: { aged: { columns: { at: timestamptz }, metricTime: at, partitionBy: day, ${more} } }`;
  const { catalog } = await apply(file('retention: 90d'));
  const fromUs = (Date.now() - 10 * 86_400_000) * 1000;
  await ensurePartitions(database, catalog.tables.get('aged'), [{ fromUs, toUs: fromUs }]);
  await database.query('insert into aged values ($1)', [new Date(fromUs / 1000)]);
  await apply(file('retention: 30d'));
  await expect(apply(file('retention: 1h'))).rejects.toThrow(/deletes the rows of public.aged_[^]*--expire/);
  expect((await apply(file('retention: 1h'), { expire: true })).notices).toHaveLength(1);
});

it('logs who edited, and shows what a file undoes of the console', async () => {
  await apply('tables: { edited: { columns: { id: int } } }');
  await apply('tables: { edited: { columns: { id: int }, maxRate: 5 } }', { source: 'console', author: 'operator' });
  expect((await apply('tables: { edited: { columns: { id: int } } }')).changes).toMatchObject([
    { action: 'replace', overwritesConsoleEdit: true, differences: [{ path: 'maxRate', before: 5, after: undefined }] },
  ]);
  const log = (await readChanges(database, 100)).filter(({ name }) => name === 'edited');
  expect(log.map(({ source, author }) => `${source} ${author}`)).toEqual([
    'file test',
    'console operator',
    'file test',
  ]);
  await expect(apply('tables: { edited: {} }', { baseVersion: 1 })).rejects.toMatchObject({ code: 'catalog_conflict' });
});

it('stores SQL from the API only when a separate login will run it', async () => {
  const file = 'probes: { p: { table: edited, metrics: { m: { sql: count(*) } } } }';
  await expect(apply(file, { source: 'console' })).rejects.toMatchObject({ code: 'sql_not_allowed' });
  const settings = loadSettings({ WEIR_QUERY_DATABASE_URL: database.url });
  expect((await apply(file, { source: 'console', settings })).changes).toHaveLength(1);
});

it('takes concurrent edits in turn, prunes without dropping, and tells watchers', async () => {
  const watcher = new CatalogWatcher(database);
  await watcher.start();
  const { version } = watcher.current;
  await Promise.all(
    ['a', 'b', 'c'].map((name) => apply(`tables: { ${name}: { columns: { id: int } } }\nbatching: { maxBlobs: 7 }`)),
  );
  expect((await readCatalog(database)).version).toBe(version + 3);

  const seen = [];
  watcher.onChange((catalog) => seen.push([...catalog.tables.keys()]));
  await apply('tables: { a: {} }', { prune: true });
  await eventually(() => expect(seen.at(-1)).toEqual(['a']));
  await watcher.stop();
  expect(await typesOf('b')).toEqual(['id integer']);
});

it('refuses a renamed connection beside its old self, which would store every event twice', async () => {
  const file = (name, more = '') => `
tables: { twins: { columns: { id: bigint } } }
connections: { ${name}: { topic: twins, table: twins, start: earliest${more} } }`;
  await apply(file('first'));
  await expect(apply(file('second'))).rejects.toMatchObject({
    problems: [{ message: expect.stringContaining('stored twice') }],
  });
  await apply(file('second', ', where: { from: $.kind, is: extra }'));
});

it('does not take six months for six minutes', async () => {
  const file = 'tables: { brief: { columns: { at: timestamptz }, metricTime: at, partitionBy: month, retention: 6m } }';
  await expect(apply(file)).rejects.toMatchObject({ problems: [{ path: ['tables', 'brief', 'retention'] }] });
});
