import { Bytes } from '@weir/fields';
import avsc from 'avsc';
import fc from 'fast-check';
import protobuf from 'protobufjs';
import { avroToNdjson } from '..';
import { createDatabase } from '../../../../tests/support/database';
import { encodeInto, specsOf } from '../../../../tests/support/encoding';
import { landerWith, landingRig, parcelOf } from '../../../../tests/support/landing';
import { framed, startRegistry } from '../../../../tests/support/registry';

let database, registry, registries;
beforeAll(async () => {
  database = await createDatabase();
  registry = await startRegistry({ authorization: `Basic ${Buffer.from('weir:secret').toString('base64')}` });
  registries = new Map([['main', { url: registry.url, username: 'weir', password: 'secret' }]]);
});
afterAll(() => Promise.all([database.drop(), registry.close()]));

const resultsOf = async (columns, messages, options = {}) =>
  (await encodeInto(database, columns, messages, { format: 'avro', registries, ...options })).results;
const dropped = (code) => expect.objectContaining({ code });
const record = (name, types) => ({
  type: 'record',
  name,
  fields: Object.entries(types).map(([field, type]) => ({ name: field, type })),
});
const wholeEvent = { table: { columns: { event: { from: '$' } } } };

function avroWriter(schema) {
  const [id, type] = [registry.register(schema), avsc.Type.forSchema(schema)];
  return (value) => framed(id, type.toBuffer(value));
}

describe('Avro', () => {
  it('keeps all 64 bits of a long', async () => {
    const id = registry.register(record('Long', { n: 'long' }));
    const messages = ['828080808080808020', 'ffffffffffffffffff01', 'feffffffffffff1f', '8180808080808020'].map((hex) =>
      framed(id, Buffer.from(hex, 'hex')),
    );
    expect((await resultsOf('n bigint', messages)).map(({ n }) => n)).toEqual([
      '1152921504606846977',
      '-9223372036854775808',
      '9007199254740991',
      '-9007199254740993',
    ]);
  });

  it.each([
    [
      { type: 'long', logicalType: 'timestamp-micros' },
      1655283723456789,
      'timestamptz',
      '2022-06-15 09:02:03.456789+00',
    ],
    [{ type: 'long', logicalType: 'local-timestamp-millis' }, -1, 'timestamp', '1969-12-31 23:59:59.999'],
    [{ type: 'long', 'connect.name': 'io.debezium.time.MicroTimestamp' }, 1, 'text', '1970-01-01T00:00:00.000001'],
    [{ type: 'int', logicalType: 'date' }, 19158, 'date', '2022-06-15'],
    [{ type: 'int', logicalType: 'time-millis' }, 3723004, 'time', '01:02:03.004'],
    [
      { type: 'bytes', logicalType: 'decimal', precision: 9, scale: 2 },
      Buffer.from('f831', 'hex'),
      'numeric',
      '-19.99',
    ],
    [
      { type: 'fixed', name: 'F', size: 9, logicalType: 'decimal', scale: 1 },
      Buffer.from('800000000000000001', 'hex'),
      'numeric',
      '-236118324143482260684.7',
    ],
    ['float', 0.1, 'numeric', '0.1'],
    ['double', 12.5, 'numeric(4,2)', '12.50'],
    ['double', 3, 'int', '3'],
    ['bytes', Buffer.from([0, 255]), 'bytea', '\\x00ff'],
    [{ type: 'enum', name: 'E', symbols: ['A', 'B'] }, 'B', 'text', 'B'],
    [['null', 'string'], null, 'text', null],
    [{ type: 'array', items: 'long' }, [1, -2], 'bigint[]', '{1,-2}'],
  ])('converts %j', async (type, v, column, expected) => {
    expect(await resultsOf(`v ${column}`, [avroWriter(record('One', { v: type }))({ v })])).toEqual([{ v: expected }]);
  });

  const tree = record('Tree', {
    id: 'int',
    name: ['null', 'string'],
    tags: { type: 'map', values: { type: 'array', items: 'boolean' } },
    child: ['null', 'Tree'],
  });
  const name = fc.fullUnicodeString().filter((text) => !text.includes('\0') && text !== '__proto__');
  const trees = fc.sample(
    fc.letrec((tie) => ({
      tree: fc.record({
        id: fc.integer(),
        name: fc.option(name),
        tags: fc.dictionary(name, fc.array(fc.boolean())),
        child: fc.option(tie('tree'), { maxDepth: 3 }),
      }),
    })).tree,
    { seed: 9, numRuns: 100 },
  );

  it('reads what avsc wrote, whole and by paths', async () => {
    const messages = trees.map(avroWriter(tree));
    expect((await resultsOf('event jsonb', messages, wholeEvent)).map(({ event }) => JSON.parse(event))).toEqual(trees);
    const rows = await resultsOf('id int, deep text', messages, {
      table: { columns: { deep: { from: '$.child.child.name' } } },
    });
    expect(rows).toEqual(trees.map(({ id, child }) => ({ id: String(id), deep: child?.child?.name ?? null })));
    const block = Buffer.concat(messages.map((message) => message.subarray(5)));
    const out = new Bytes();
    avroToNdjson(JSON.stringify(tree))(block, trees.length, out);
    const lines = out.buffer.toString('utf8', 0, out.length).trimEnd().split('\n');
    expect(lines.map((line) => JSON.parse(line))).toEqual(trees);
  });

  it('drops damaged events without throwing, and never stores a cut one', async () => {
    const messages = trees.map(avroWriter(tree));
    const cut = await resultsOf(
      'id int',
      messages.map((message) => message.subarray(0, -1)),
    );
    expect(cut).toEqual(messages.map(() => dropped('invalid_avro')));
    const edits = fc.sample(fc.tuple(fc.nat(99), fc.nat(), fc.nat(255)), { seed: 10, numRuns: 3000 });
    const damaged = edits.map(([index, at, byte]) =>
      Buffer.from(messages[index]).fill(byte, 5 + (at % 9), Math.min(6 + (at % 9), messages[index].length)),
    );
    const results = await resultsOf('id int, name text, tags jsonb, child jsonb', damaged);
    expect(new Set(results.map(({ code }) => code))).toEqual(
      new Set([undefined, 'invalid_avro', 'value_out_of_range', 'value_unstorable_text']),
    );
  });

  it('follows references, envelopes and keys', async () => {
    const row = {
      ...record('Row', { id: 'long', day: { type: 'int', 'connect.name': 'io.debezium.time.Date' } }),
      namespace: 'crm',
    };
    registry.register(row, { subject: 'crm/row' });
    const envelope = record('Change', { before: ['null', 'crm.Row'], after: ['null', 'crm.Row'], op: 'string' });
    const id = registry.register(envelope, { references: [{ name: 'crm.Row', subject: 'crm/row', version: 1 }] });
    const messages = [
      framed(id, [0, 2, 14, 2, 2], 'c'),
      { key: avroWriter(record('Key', { id: 'long' }))({ id: 7 }), value: null },
      { key: avroWriter({ type: 'long' })(8), value: null },
    ];
    expect(await resultsOf('id bigint, day date', messages, { envelope: 'debezium', table: { key: 'id' } })).toEqual([
      { id: '7', day: '1970-01-02' },
      { deleted: { id: '7' } },
      { deleted: { id: '8' } },
    ]);
  });

  it('splits a record into the items of an array', async () => {
    const write = avroWriter(record('Batch', { records: { type: 'array', items: record('Item', { n: 'int' }) } }));
    expect(
      await resultsOf('n int', [write({ records: [{ n: 1 }, { n: 2 }] })], {
        format: { type: 'avro', each: '$.records' },
      }),
    ).toEqual([{ n: '1' }, { n: '2' }]);
  });
});

describe('Protobuf', () => {
  const options = { format: 'protobuf' };
  const shared = 'syntax = "proto3"; package shop; message Money { int64 minor_units = 1; }';
  const schema = `syntax = "proto3"; package shop;
    import "money.proto"; import "google/protobuf/timestamp.proto"; import "google/protobuf/wrappers.proto";
    import "google/protobuf/struct.proto"; import "google/type/date.proto";
    enum State { NEW = 0; PAID = 1; }
    message First { string text = 1; message Inner { bool flag = 1; } }
    message Order {
      uint64 order_id = 1; int32 count = 2; optional int32 maybe = 3; State state = 4; repeated float sizes = 5;
      map<int64, string> names = 6; Money price = 7; google.protobuf.Timestamp at = 8; google.protobuf.StringValue note = 9;
      google.protobuf.Struct extra = 10; google.type.Date day = 11;
    }`;
  let id;
  beforeAll(() => {
    registry.register(shared, { schemaType: 'PROTOBUF', subject: 'money' });
    id = registry.register(schema, {
      schemaType: 'PROTOBUF',
      references: [{ name: 'money.proto', subject: 'money', version: 1 }],
    });
  });

  it('decodes the message that the indexes name', async () => {
    const messages = [
      framed(id, [0, 10, 1], 'x'),
      framed(id, [2, 2, 16, 5]),
      framed(id, [4, 0, 0, 8, 1]),
      framed(id, [2, 4]),
    ];
    expect(await resultsOf('text text, count int, flag boolean', messages, options)).toEqual([
      { text: 'x', count: null, flag: null },
      { text: null, count: '5', flag: null },
      { text: null, count: null, flag: 'true' },
      dropped('invalid_protobuf'),
    ]);
  });

  it('keeps longs exact, spells out zeros, and knows the well-known types', async () => {
    const writer = protobuf.Writer.create();
    const nested = (number, write) => write(writer.uint32(number * 8 + 2).fork()).ldelim();
    writer.uint32(8).uint64('18446744073709551615');
    nested(5, (sizes) => sizes.float(0.1));
    nested(6, (entry) => entry.uint32(8).int64(-5).uint32(18).string('five'));
    nested(7, (price) => price.uint32(8).int64(250));
    nested(8, (at) => at.uint32(8).int64(1655283723).uint32(16).int32(456789999));
    nested(9, (note) => note);
    nested(10, () =>
      nested(1, (entry) => entry.uint32(10).string('k') && nested(2, (value) => value.uint32(32).bool(true))),
    );
    nested(11, (day) => day.uint32(8).int32(2022).uint32(16).int32(6).uint32(24).int32(15));
    const [{ event }] = await resultsOf('event json', [framed(id, [2, 2], writer.finish())], {
      ...options,
      ...wholeEvent,
    });
    expect(event).toBe(
      '{"order_id":18446744073709551615,"count":0,"state":"NEW","sizes":[0.1],"names":{"-5":"five"},"price":{"minor_units":250},' +
        '"at":"2022-06-15T09:02:03.456789Z","note":"","extra":{"k":true},"day":"2022-06-15"}',
    );
  });

  it('drops a string that is cut short or is not UTF-8', async () => {
    const results = await resultsOf('text text', [framed(id, [0, 10, 5], 'x'), framed(id, [0, 10, 1, 0xff])], options);
    expect(results).toEqual([dropped('invalid_protobuf'), dropped('invalid_protobuf')]);
  });
});

describe('the registry', () => {
  const options = { format: 'json-schema' };
  const newMessage = () => framed(registry.register({ type: 'object' }, { schemaType: 'JSON' }), '{"n":1}');

  it('drops nothing while it is down, and is asked once for each id', async () => {
    const message = newMessage();
    registry.failWith = 503;
    await expect(resultsOf('n int', [message], options)).rejects.toMatchObject({
      code: 'registry_unavailable',
      recovery: 'retry',
    });
    registry.failWith = undefined;
    registry.requests = [];
    expect(await resultsOf('n int', [message, message], options)).toEqual([{ n: '1' }, { n: '1' }]);
    await resultsOf('n int', [message], options);
    expect(registry.requests).toHaveLength(1);
  });

  it.each([
    ['wrong credentials', (main) => ({ ...main, password: 'wrong' }), 'HTTP 401'],
    ['a wrong address', (main) => ({ ...main, url: `${main.url}/api` }), 'HTTP 404'],
    ['no settings', () => undefined, 'no registry main'],
  ])('is waited for under %s', async (_, change, cause) => {
    const changed = new Map([['main', change(registries.get('main'))]]);
    const attempt = resultsOf('n int', [newMessage()], {
      format: { type: 'avro', registry: 'main' },
      registries: changed,
    });
    await expect(attempt).rejects.toMatchObject({ recovery: 'retry', message: expect.stringContaining(cause) });
  });

  it('has events dropped that name no schema of its own', async () => {
    const messages = [
      '{"n":1}',
      framed(99_999, '{}'),
      framed(registry.register('{"type":"nonsense"}'), 'x'),
      newMessage(),
    ];
    expect(await resultsOf('n int', messages, options)).toEqual([
      ...Array(3).fill(dropped('schema_unknown')),
      { n: '1' },
    ]);
  });
});

describe('a schema that reads no event', () => {
  async function rig(settings = {}) {
    const own = new Map([['main', { ...registries.get('main'), ...settings }]]);
    const table = await landingRig(database, '(n int)', {}, landerWith(own));
    const { format } = specsOf({ format: 'avro' }).connection;
    return (messages, { replay = false, ...options } = {}) =>
      table.landParcels([parcelOf(messages, { format, replay })], options);
  }
  const good = () => avroWriter(record('Good', { n: 'int' }))({ n: 1 });
  const waits = (landing) => expect(landing).rejects.toMatchObject({ code: 'schema_missing' });

  describe.each([
    ['is missing', () => framed(987_654, [2])],
    ['is another under the same id', () => framed(registry.register(record('Other', { text: 'string' })), [8])],
  ])('as it %s', (_, makeBad) => {
    it('drops nothing while no other event can be read, unless the operator says so', async () => {
      const [land, bad] = [await rig(), makeBad()];
      await waits(land([bad]));
      expect(await land([bad], { acceptRefusals: true })).toMatchObject({ dropped: 1 });
      expect(await land([bad], { replay: true })).toMatchObject({ dropped: 1 });
      const knowing = await rig({ lostIds: [bad.readInt32BE(1)] });
      expect(await knowing(Array(100).fill(bad))).toMatchObject({ dropped: 100 });
    });

    it('has strays among good events dropped, and waits at the hundredth', async () => {
      const [land, bad] = [await rig(), makeBad()];
      expect(await land([bad, good()])).toMatchObject({ stored: 1, dropped: 1 });
      expect(await land(Array(98).fill(bad))).toMatchObject({ dropped: 98 });
      await waits(land([good(), bad]));
    });
  });
});
