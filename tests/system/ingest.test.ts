import { createWriteStream, readdirSync, readFileSync } from 'fs';
import { join } from 'path';
import { pipeline } from 'stream/promises';
import { Readable } from 'stream';
import { gzipSync } from 'zlib';
import avro from 'avsc';
import { describeWithShared, eventually, sharedPath, startWeir } from '../support';

const columns = { order_id: 'bigint', amount: 'numeric(12,2)', placed_on: 'date' };
const typed = {
  id: 'bigint',
  amount: 'numeric',
  at: 'timestamptz',
  day: 'date',
  note: 'text',
  tags: 'text[]',
  props: 'jsonb',
  raw: 'bytea',
};

let weir;

beforeAll(async () => {
  const tables = Object.fromEntries(['spelled', 'doubtful', 'drops'].map((name) => [name, { columns }]));
  weir = await startWeir({
    catalog: {
      tables: {
        ...tables,
        large: { columns: { id: 'bigint', note: 'text' }, maxWaiting: '1MB' },
        parquet: { columns: typed },
        avro: { columns: typed },
        spectrum: { columns: { n: { type: 'bigserial', from: [] }, event: { type: 'jsonb', from: '$' } } },
      },
    },
    services: [],
    env: { WEIR_KAFKA_BROKERS: '' },
  });
});
afterAll(() => weir.close());

const ingest = (table, ...args) => weir.weir(['ingest', '--table', table, ...args]);
const tally = (table, row = 't::text') =>
  weir.query(`select ${row} as row, count(*) from ${table} t group by 1 order by 1`);

it('gives the same rows however a spreadsheet spelt them, with no service and no Kafka', async () => {
  const files = Object.entries({
    'clean.csv': 'order_id,amount,placed_on\n1000,1234.5,2022-02-01\n2,-3,2022-06-15\n',
    'german.csv':
      '\ufeffBestellungen\r\n\r\nOrder ID;AMOUNT;Placed on\r\n1.000;1.234,50;01.02.2022\r\n;;\r\n2;-3;15.06.2022\r\n',
    'typed.csv': 'order_id, amount, placed_on\n1000, "1,234.5", 2022-02-01\n2, -3, 2022-06-15\n',
    'american.csv': 'order_id,amount,placed_on\r"1,000","1,234.50",2/1/2022\r2,-3,6/15/2022',
    'british.json':
      '[{"order_id":1000,"amount":"1,234.5","placed_on":"01/02/2022"},{"order_id":2,"amount":-3,"placed_on":"15/06/2022"}]',
    'packed.tsv.gz': gzipSync('order_id\tamount\tplaced_on\n1000\t1234,5\t1 Feb 2022\n2\t-3\t2022/06/15\n'),
  }).map(([name, content]) => weir.file(content, name));
  expect(await ingest('spelled', ...files)).toMatchObject({ code: 0, stderr: '' });
  expect(await tally('spelled')).toEqual([
    { row: '(1000,1234.50,2022-02-01)', count: 6 },
    { row: '(2,-3.00,2022-06-15)', count: 6 },
  ]);
});

it('takes nothing of an ambiguous file until it is told', async () => {
  const file = weir.file('order_id;amount;placed_on\n1;5;2022-01-01\n2;1.250;01/02/2022\n', 'doubtful.csv');
  expect(await ingest('doubtful', file)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Line 3: "1.250".*--decimal/s),
  });
  expect((await ingest('doubtful', file, '--decimal', ',')).stderr).toMatch(/Line 3: "01\/02\/2022".*--dates/s);
  expect((await ingest('doubtful', file, '--decimal', ',', '--dates', 'mdy')).code).toBe(0);
  expect(await tally('doubtful')).toEqual([
    { row: '(1,5.00,2022-01-01)', count: 1 },
    { row: '(2,1250.00,2022-01-02)', count: 1 },
  ]);
});

it('reports drops by line, and lands the same bytes once unless told otherwise', async () => {
  const text = 'order_id,amount\n1,2\n\nx,3\n';
  const { code, json } = await ingest('drops', weir.file(text, 'one.csv'), weir.file(text, 'copy.csv'), '--json');
  expect(code).toBe(1);
  const report = { events: 2, dropped: 1, drops: [{ position: 4, column: 'order_id' }] };
  expect(json.files).toMatchObject([
    { ...report, takenBefore: 0 },
    { ...report, takenBefore: 2 },
  ]);
  await ingest('drops', 'one.csv', '--again');
  expect(await weir.account('drops')).toMatchObject({ received: 4, stored: 2, dropped: 2 });
  await weir.query('alter table drops alter order_id type text');
  expect(await weir.weir(['dead-letters', 'replay', '--table', 'drops'])).toMatchObject({ code: 0 });
  expect(await weir.account('drops')).toMatchObject({ received: 4, stored: 4, dropped: 0 });
});

it.each([
  ['log.csv', 'id\n1\n2\n', '3\n4', '5\n'],
  ['log.ndjson', '{"id":1}\n{"id":2}', '\n{"id":3}\n{"id":4}', '{"id":5}'],
])('adds only the new lines of %s when it has grown', async (name, first, lines, halfLine) => {
  const table = name.replace('.', '_');
  await weir.apply({ tables: { [table]: { columns: { id: 'int' } } } });
  for (const text of [first, first + lines])
    expect(await ingest(table, weir.file(text, name))).toMatchObject({ code: 0 });
  const torn = await ingest(table, weir.file(first + lines + halfLine, name));
  expect(torn.stderr).toContain('not by whole lines');
  expect(await weir.query(`select array_agg(id order by id) as ids from ${table}`)).toEqual([{ ids: [1, 2, 3, 4] }]);
});

it('refuses a wrapper or a stranger rather than store a row of NULLs', async () => {
  const wrapper = await ingest('drops', weir.file('{"data":[{"order_id":1}]}', 'wrapper.json'));
  expect(wrapper).toMatchObject({ code: 1, stderr: expect.stringContaining('items of $.data') });
  expect((await ingest('drops', weir.file('{"a":1}\n{"a":2}\n', 'other.ndjson'))).stderr).toContain('takes order_id');
});

it.each([
  ['birds.csv', 'Bird ID;Mass (g);Sex\n007;1.234,5;MALE\n008;NA;NA\n', ['(007,1234.5,MALE)', '(008,,)']],
  ['lands.json', '{"tags":["a"],"iso-1":[{"code":"FR"},{"code":"NA"}]}', ['(FR)', '(NA)']],
])('loads %s by the commands that weir init prints', async (name, text, rows) => {
  const { stdout } = await weir.weir(['init', '--file', weir.file(text, name), '--force']);
  for (const command of stdout.trim().split('run: ')[1].split(' && ')) {
    expect(await weir.weir(command.replaceAll("'", '').split(' ').slice(1))).toMatchObject({ code: 0 });
  }
  expect((await tally(name.split('.')[0])).map(({ row }) => row)).toEqual(rows);
});

it('stops at the cap, and two runs that resume after a kill land each row once', async () => {
  const lines = Array.from({ length: 20_000 }, (_, id) => `{"id":${id},"note":"${'x'.repeat(400)}"}\n`);
  const file = weir.file(lines.join(''), 'large.ndjson');
  await weir.database.transaction(async (session) => {
    await session.query('lock table large in share mode');
    const first = weir.spawn(['ingest', file, '--table', 'large']);
    await eventually(async () => expect(await weir.query('select from weir.leases')).toHaveLength(1));
    await first.stop('SIGKILL');
  });
  expect(await weir.query('select from weir.blobs')).toHaveLength(1);
  await weir.query('update weir.leases set expires_at = now()');
  expect(await Promise.all([ingest('large', file), ingest('large', file)])).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(await weir.query('select count(*), count(distinct id) as ids from large')).toEqual([
    { count: 20_000, ids: 20_000 },
  ]);
});

// The fixtures hold the same three rows as pyarrow 8 writes them, except that int96 has no time before 1970.
it('reads Parquet exactly', async () => {
  const files = ['snappy', 'zstd-v2', 'int96'].map((name) => join(__dirname, `../fixtures/${name}.parquet`));
  expect(await ingest('parquet', ...files)).toMatchObject({ code: 0 });
  expect(await tally('parquet', `concat_ws('|', id, amount, at at time zone 'utc', day, tags, props, raw)`)).toEqual(
    expect.arrayContaining([
      {
        row: '1|12345678901234567890.12|2022-06-15 09:30:00.123456|2022-06-15|{a,NULL}|{"n": 1.50, "u": 18446744073709551615}|\\xff00',
        count: 3,
      },
      { row: '9007199254740993|-0.01|1969-12-31 23:59:59.999999|1900-01-01|{}|\\x', count: 2 },
      { row: '-9223372036854775808|{"n": null, "u": 1}', count: 3 },
    ]),
  );
});

it('reads Avro, and takes nothing of a file that is cut short', async () => {
  const fields = [
    { name: 'id', type: 'long' },
    { name: 'amount', type: { type: 'bytes', logicalType: 'decimal', precision: 30, scale: 2 } },
  ];
  const records = Array.from({ length: 3000 }, (_, id) => ({ id, amount: Buffer.from('7fffffffffffffffff', 'hex') }));
  const path = join(weir.folder, 'a.avro');
  const encoder = new avro.streams.BlockEncoder(
    { type: 'record', name: 'Row', fields },
    { codec: 'deflate', blockSize: 4096 },
  );
  await pipeline(Readable.from(records), encoder, createWriteStream(path));
  const result = await ingest('avro', path, weir.file(readFileSync(path).subarray(0, -20), 'cut.avro'));
  expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(/cut.avro.*cut short/) });
  expect(await tally('avro', 'amount::text')).toEqual([{ row: '23611832414348226068.47', count: 3000 }]);
});

describeWithShared('data/csv-spectrum')('csv-spectrum', () => {
  it('lands as its JSON says', async () => {
    const folder = sharedPath('data/csv-spectrum');
    const names = readdirSync(join(folder, 'csvs')).map((name) => name.replace('.csv', ''));
    expect(await ingest('spectrum', ...names.map((name) => join(folder, `csvs/${name}.csv`)))).toMatchObject({
      code: 0,
    });
    const expected = names.flatMap((name) => JSON.parse(readFileSync(join(folder, `json/${name}.json`), 'utf8')));
    const landed = (await weir.query('select event from spectrum')).map(({ event }) => event);
    const sorted = (events) => events.map((event) => JSON.stringify(Object.entries(event).sort())).sort();
    expect(sorted(landed)).toEqual(sorted(expected));
  });
});
