import { gzipSync } from 'zlib';
import { parseCatalogFile } from '@weir/catalog';
import { RunWriter } from '@weir/records';
import { Type } from 'avsc';
import fc from 'fast-check';
import { parse } from 'yaml';
import { framed, startRegistry } from '../../../../tests/support/registry';
import { nameColumns } from './names';
import { proposeFromSamples } from './propose';

async function propose(messages, { registries = new Map(), ...options } = {}) {
  const writer = new RunWriter();
  messages.forEach((message, offset) => {
    const content = typeof message === 'string' || Buffer.isBuffer(message) ? { value: message } : message;
    writer.append({ offset, timestampMs: 0, ...content });
  });
  const samples = [{ topic: 'shop.orders', partition: 0, run: writer.finish() }];
  const proposal = await proposeFromSamples(samples, { registries }, { topic: 'shop.orders', ...options });
  const text = proposal.toYaml();
  parseCatalogFile(text);
  const { tables, connections } = parse(text);
  return { table: tables.orders, connection: connections.shop_orders, warnings: proposal.warnings };
}

describe('the type of a field', () => {
  it.each([
    ['n', ['1', 'null', '9223372036854775807'], 'bigint'],
    ['n', ['1', '9223372036854775808'], 'numeric'],
    ['n', ['1', '2.5e-3'], 'numeric'],
    ['n', ['"12"'], 'text'],
    ['n', ['1', '"many"'], 'text'],
    ['n', ['true', 'false'], 'boolean'],
    ['n', ['[1]', '2'], 'jsonb'],
    ['n', ['{"7":1}'], 'jsonb'],
    ['n', ['null'], 'text'],
    ['n', ['"0b0e2a54-8c1f-4d5e-9a34-1f2e3d4c5b6a"'], 'uuid'],
    ['n', ['"2022-06-01"'], 'date'],
    ['n', ['"2022.1.5"'], 'text'],
    ['n', ['"2022-06-01T10:00:00+02:00"'], 'timestamptz'],
    ['n', ['"2022/06/01 10:00"'], { type: 'timestamptz', zone: 'UTC' }],
    [
      'n',
      ['"01.06.2022 10:00"', '"30.06.2022 23:59"'],
      { type: 'timestamptz', format: 'dd.MM.yyyy HH:mm', zone: 'UTC' },
    ],
    ['n', ['"6/30/2022"'], { type: 'date', format: 'MM/dd/yyyy' }],
    ['ts', ['1655283723.5'], { type: 'timestamptz', unit: 's' }],
    ['createdAt', ['1655283723456'], { type: 'timestamptz', unit: 'ms' }],
    ['at', ['1655283723456789'], { type: 'timestamptz', unit: 'us' }],
    ['time_ms', ['250'], 'bigint'],
    ['user_id', ['1655283723'], 'bigint'],
  ])('%s of %j is %j', async (name, values, column) => {
    const { table } = await propose(values.map((value) => `{"${name}":${value}}`));
    expect(Object.values(table.columns)).toEqual([column]);
  });

  it('does not guess the order of day and month', async () => {
    const { table, warnings } = await propose(['{"day":"03/04/2022"}']);
    expect(table.columns.day).toBe('text');
    expect(warnings).toEqual([expect.stringContaining('could be dd/MM/yyyy or MM/dd/yyyy')]);
  });
});

describe('the format of a topic', () => {
  it.each([
    [['{"id":1}', '{"id":', '{"id":2}'], 'json'],
    [['{"id":1}\n{"id":2}\n', '{"id":3}'], 'ndjson'],
    [['[{"id":1}]'], { type: 'json', each: '$' }],
    [['{"v":1,"records":[{"id":1}]}'], { type: 'json', each: '$.records' }],
    [[gzipSync('{"id":1}')], { type: 'json', gzip: true }],
    [['id;name\r\n1;a\r\n', 'id;name\r\n2;"b;c"\r\n'], { type: 'csv', delimiter: ';', header: true }],
    [['id,name,\r\n1,a,\n  \n2,b,\n'], { type: 'csv', header: true }],
    [['id,n', '1,NA', '2,3'], { type: 'csv', columns: ['id', 'n'], nulls: ['', 'NA'] }],
    [['id,n,sex\n1,NA,NA\n2,2,MALE'], { type: 'csv', header: true, nulls: ['', 'NA'] }],
    [['id,n,country\n1,NA,NA\n2,2,FR'], { type: 'csv', header: true }],
    [['id,country\n1,NA\n2,FR'], { type: 'csv', header: true }],
  ])('%j is %j, with an id', async (messages, format) => {
    const { table, connection } = await propose(messages);
    expect(connection.format).toEqual(format);
    expect(table.columns.id).toBe('bigint');
  });

  it.each([
    [['started', 'stopped, at last'], 'text', 'text'],
    [[Buffer.of(0xff, 0xfe)], 'bytes', 'bytea'],
  ])('%j is one value of %s', async (messages, format, type) => {
    const { table, connection } = await propose(messages);
    expect(connection.format).toBe(format);
    expect(Object.values(table.columns)).toEqual([expect.objectContaining({ type })]);
  });

  it("keeps an order's items in its row", async () => {
    expect((await propose(['{"id":1,"items":[{"q":2}]}'])).table.columns).toEqual({ id: 'bigint', items: 'jsonb' });
  });

  it('tells Avro from Protobuf, and takes the types of their schemas', async () => {
    const registry = await startRegistry();
    const registries = new Map([['main', { url: registry.url }]]);
    const schema = {
      type: 'record',
      name: 'Order',
      fields: Object.entries({
        id: 'long',
        seen: { type: 'long', logicalType: 'timestamp-micros' },
        ratio: 'double',
        raw: 'bytes',
        buyer: ['null', { type: 'record', name: 'Buyer', fields: [{ name: 'name', type: 'string' }] }],
      }).map(([name, type]) => ({ name, type })),
    };
    const order = { id: 1, seen: 1655283723456789, ratio: 1, raw: Buffer.of(0xff), buyer: { name: 'a' } };
    const avro = await propose([framed(registry.register(schema), Type.forSchema(schema).toBuffer(order))], {
      registries,
    });
    expect(avro.connection.format).toEqual({ type: 'avro', registry: 'main' });
    expect(avro.table.columns).toEqual({
      id: 'bigint',
      seen: 'timestamptz',
      ratio: 'double precision',
      raw: 'bytea',
      buyer_name: { type: 'text', from: '$.buyer.name' },
    });

    const id = registry.register('syntax = "proto3"; message Order { int64 id = 1; }', { schemaType: 'PROTOBUF' });
    const protobuf = await propose([framed(id, [0, 0x08, 7])], { registries });
    expect(protobuf).toMatchObject({
      connection: { format: { type: 'protobuf' } },
      table: { columns: { id: 'bigint' } },
    });
    registry.close();
  });

  it('asks for the registry that messages refer to', async () => {
    await expect(propose([Buffer.of(0, 0, 0, 0, 1, 2)])).rejects.toMatchObject({
      cure: expect.stringContaining('registries'),
    });
  });
});

describe('keys', () => {
  it('come from the message key of a change stream', async () => {
    const change = {
      key: '{"userId":1}',
      value: '{"op":"c","before":null,"after":{"userId":1,"name":"a"},"source":{}}',
    };
    const { table, connection } = await propose([change, { key: change.key, value: null }]);
    expect(connection.envelope).toBe('debezium');
    expect(table).toEqual({ columns: { user_id: 'bigint', name: 'text' }, key: ['user_id'] });
  });

  it('are the field that equals the message key on a compacted topic, else the message key itself', async () => {
    const keyOf = async (key) => (await propose([{ key, value: '{"n":2,"id":7}' }], { compacted: true })).table.key;
    expect([await keyOf('7'), await keyOf('x')]).toEqual([['id'], ['message_key']]);
  });
});

describe('names', () => {
  it('get a path whenever matching by name would miss or mix fields', async () => {
    const { table } = await propose(['{"isNew":true,"userId":1,"user_id":2,"a\\"b\\n#":1,"meta":{"OS":"x"},"xmin":1}']);
    expect(table.columns).toEqual({
      is_new: 'boolean',
      user_id: { type: 'bigint', from: '$.userId' },
      user_id_2: { type: 'bigint', from: '$.user_id' },
      a_b: { type: 'bigint', from: '$["a\\"b\\n#"]' },
      meta_os: { type: 'text', from: '$.meta.OS' },
      xmin_2: { type: 'bigint', from: '$.xmin' },
    });
  });

  it('are distinct and within 63 bytes', () => {
    const step = fc.oneof(fc.fullUnicodeString({ maxLength: 40 }), fc.constantFrom('a', 'A', 'é'.repeat(40)));
    fc.assert(
      fc.property(fc.array(fc.array(step, { maxLength: 3 })), (paths) => {
        const names = nameColumns(paths).map(({ name }) => name);
        expect(new Set(names).size).toBe(paths.length);
        expect(names.filter((name) => name === '' || Buffer.byteLength(name) > 63)).toEqual([]);
      }),
      { seed: 1 },
    );
  });
});
