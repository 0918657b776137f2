import { createDatabase } from '../../../../tests/support/database';
import { encodeInto } from '../../../../tests/support/encoding';

let database;
beforeAll(async () => (database = await createDatabase({ migrated: false })));
afterAll(() => database.drop());

const json = (value) => JSON.stringify(value);
const struct = (fields, field = undefined) => ({ type: 'struct', fields, field });
const decimal = { type: 'bytes', name: 'org.apache.kafka.connect.data.Decimal', parameters: { scale: '2' } };
const dropped = (code) => expect.objectContaining({ code });

describe("Kafka Connect's envelope", () => {
  it('decodes decimals and times by the schema, at any depth', async () => {
    const schema = struct([
      { ...decimal, field: 'amount' },
      { type: 'int64', name: 'org.apache.kafka.connect.data.Timestamp', field: 'at' },
      struct([{ type: 'array', items: decimal, field: 'prices' }], 'more'),
    ]);
    const payloads = [
      { amount: '+DE=', at: 1655283723456, more: { prices: ['AQ==', null], n: 1 } },
      { amount: 12.5 },
      { amount: '%' },
    ];
    const messages = [
      ...payloads.map((payload) => json({ schema, payload })),
      json({ schema: null, payload: { amount: '+DE=' } }),
      '{"amount":1}',
    ];
    const { results } = await encodeInto(database, 'amount numeric(20,2), at timestamptz, more jsonb', messages, {
      envelope: 'connect',
    });
    expect(results).toEqual([
      { amount: '-19.99', at: '2022-06-15 09:02:03.456+00', more: '{"n": 1, "prices": [0.01, null]}' },
      { amount: '12.50', at: null, more: null },
      dropped('envelope_invalid'),
      dropped('value_wrong_type'),
      dropped('envelope_invalid'),
    ]);
  });
});

describe("Debezium's envelope", () => {
  const options = { envelope: 'debezium', table: { key: 'id' } };

  it('applies snapshots, inserts, updates and deletes', async () => {
    const key = json({ schema: struct([{ type: 'int32', field: 'id' }]), payload: { id: 4 } });
    const messages = [
      json({ op: 'r', before: null, after: { id: 1, v: 'a' } }),
      json({ schema: null, payload: { op: 'u', before: { id: 2, v: 'old' }, after: { id: 2 } } }),
      json({ op: 'd', before: { id: 3, v: '' }, after: null }),
      { key, value: json({ op: 'd', before: null, after: null }) },
      { key, value: null },
      json({ op: 'm', message: {} }),
      json({ op: 't' }),
      json({ id: 1 }),
    ];
    expect((await encodeInto(database, 'id int, v text', messages, options)).results).toEqual([
      { id: '1', v: 'a' },
      { id: '2', v: null },
      { deleted: { id: '3' } },
      { deleted: { id: '4' } },
      { deleted: { id: '4' } },
      'skipped',
      dropped('envelope_invalid'),
      dropped('envelope_invalid'),
    ]);
  });

  it.each([
    ['time.Date', 19158, 'date', '2022-06-15'],
    ['time.MicroTime', 3723000004, 'time', '01:02:03.000004'],
    ['time.Timestamp', -1, 'timestamp', '1969-12-31 23:59:59.999'],
    ['time.MicroTimestamp', 1655283723456789, 'timestamp', '2022-06-15 09:02:03.456789'],
    ['time.MicroTimestamp', '253402300799999999', 'timestamp', '9999-12-31 23:59:59.999999'],
    ['time.MicroTimestamp', '9223372036825200000', 'timestamp', 'infinity'],
    ['time.NanoTimestamp', '1655283723456789999', 'timestamp', '2022-06-15 09:02:03.456789'],
    ['time.MicroDuration', 90500000, 'text', 'PT90.500000S'],
    ['data.Json', json('{"a": 1}'), 'jsonb', '{"a": 1}'],
    [
      'data.VariableScaleDecimal',
      json({ scale: 20, value: 'EAAAAAAAAAAAAQ==' }),
      'numeric',
      '755.57863725914323419137',
    ],
  ])('decodes io.debezium.%s %s', async (name, value, type, expected) => {
    const schema = struct([struct([{ name: `io.debezium.${name}`, field: 'v' }], 'after')]);
    const message = `{"schema":${json(schema)},"payload":{"op":"c","after":{"id":1,"v":${value}}}}`;
    expect((await encodeInto(database, `id int, v ${type}`, [message], options)).results).toEqual([
      { id: '1', v: expected },
    ]);
  });

  it('never takes base64 without a schema for the number that it looks like', async () => {
    const messages = ['1234', '12.50', '+DE='].map((v) => json({ op: 'c', after: { id: 1, v } }));
    const { results } = await encodeInto(database, 'id int, v numeric(12,2)', messages, options);
    const needsSchema = expect.objectContaining({ message: expect.stringContaining('decimal.handling.mode=string') });
    expect(results).toEqual([needsSchema, { id: '1', v: '12.50' }, needsSchema]);
  });

  it('reads dates and JSON without a schema by their columns', async () => {
    const message = json({ op: 'c', after: { id: 1, day: 19158, doc: '{"a": 1}' } });
    const { results } = await encodeInto(database, 'id int, day date, doc jsonb', [message], options);
    expect(results).toEqual([{ id: '1', day: '2022-06-15', doc: '{"a": 1}' }]);
  });

  it('leaves out the values that Debezium did not send, also in flattened rows', async () => {
    const placeholder = '__debezium_unavailable_value';
    const row = {
      id: 8,
      v: 'y',
      doc: placeholder,
      blob: Buffer.from(placeholder).toString('base64'),
      tags: [placeholder],
    };
    const columns = 'id int, v text, doc text, blob bytea, tags text[]';
    const update = [json({ op: 'u', after: row })];
    const appended = await encodeInto(database, columns, update, { ...options, table: {} });
    expect(appended.results).toMatchObject([{ code: 'value_missing', column: 'doc' }]);
    const wrapped = await encodeInto(database, columns, update, options);
    const flat = await encodeInto(database, columns, [json(row)], { table: { key: 'id' } });
    for (const { chunks } of [wrapped, flat]) {
      expect(chunks).toMatchObject([
        { columns: [{ name: 'id' }, { name: 'v' }], unavailable: ['doc', 'blob', 'tags'] },
      ]);
    }
  });
});
