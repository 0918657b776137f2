import { parseCatalogFile } from '@weir/catalog';
import { parse } from 'yaml';
import { translateConnector } from './translate';

const SINK = 'io.confluent.connect.jdbc.JdbcSinkConnector';
const SMT = 'org.apache.kafka.connect.transforms';

const shapeOf = (columns, key = []) => ({
  columns: Object.entries(columns).map(([name, baseType]) => ({ name, baseType })),
  uniqueKeys: [key],
});

async function translate(text, shape = undefined, reading = undefined) {
  const proposal = await translateConnector(typeof text === 'string' ? text : JSON.stringify(text), {
    listTopics: async () => ['crm.public.a', 'crm.public.b', 'other'],
    findTable: async () => shape,
    readTopic: async () => reading,
  });
  parseCatalogFile(proposal.toYaml());
  return { text: proposal.toYaml(), ...parse(proposal.toYaml()), warnings: proposal.warnings.join('\n') };
}

it('translates an upsert with transforms, lists what it cannot, and copies no secret', async () => {
  const { tables, connections, warnings, text } = await translate(
    JSON.stringify({
      name: 'shop',
      config: {
        'connector.class': SINK,
        'connection.url': 'jdbc:postgresql://db/shop?password=hunter2',
        'consumer.override.sasl.jaas.config': 'hunter2',
        'tasks.max': 4,
        topics: 'shop.orders',
        'value.converter': 'io.confluent.connect.avro.AvroConverter',
        'value.converter.basic.auth.user.info': 'me:hunter2',
        'insert.mode': 'UPSERT',
        'pk.mode': 'record_value',
        'pk.fields': 'id, line',
        'auto.evolve': true,
        transforms: 'time,rename,meta,mask',
        'transforms.time.type': `${SMT}.TimestampConverter$Value`,
        'transforms.time.field': 'ts',
        'transforms.time.target.type': 'Timestamp',
        'transforms.rename.type': `${SMT}.ReplaceField$Value`,
        'transforms.rename.renames': 'ts:placed_at',
        'transforms.meta.type': `${SMT}.InsertField$Value`,
        'transforms.meta.offset.field': 'kafka_offset!',
        'transforms.mask.type': 'com.example.Hash$Value',
        'transforms.mask.fields': 'card',
      },
    }),
  );
  expect(tables).toEqual({
    'shop.orders': {
      columns: { placed_at: { from: '$.ts', unit: 'ms' }, kafka_offset: { from: '@offset' } },
      key: ['id', 'line'],
      onDelete: 'skip',
    },
  });
  expect(connections).toEqual({
    shop_orders: {
      topic: 'shop.orders',
      table: 'shop.orders',
      format: { type: 'avro', registry: 'main' },
      start: { group: 'connect-shop' },
    },
  });
  expect(warnings).toMatch(
    /mask \(Hash\$Value\) is not translated[^]*not translated: consumer.override.sasl.jaas.config\./,
  );
  expect(text).not.toContain('hunter2');
});

it('reads a .properties file, and gives each topic of a pattern its table', async () => {
  const { tables, connections } = await translate(
    String.raw`# comment \
name : crm
connector.class=${SINK}
topics.regex=crm\\..*
auto.evolve=true
transforms=unwrap,\
    route
transforms.unwrap.type=io.debezium.transforms.ExtractNewRecordState
transforms.route.type=${SMT}.RegexRouter
transforms.route.regex=.*\\.(.*)
transforms.route.replacement=crm_$1`.replaceAll('\n', '\r\n'),
  );
  expect(tables).toEqual({ crm_a: { unknownFields: 'add' }, crm_b: { unknownFields: 'add' } });
  expect(connections.crm_public_b).toMatchObject({
    table: 'crm_b',
    envelope: 'debezium',
    start: { group: 'connect-crm' },
  });
});

it("feeds Kafka's coordinates into the columns that the connector made for them", async () => {
  const { tables } = await translate(`connector.class=${SINK}\ntopics=t\ninsert.mode=upsert\npk.mode=kafka`);
  expect(Object.values(tables.t.columns)).toEqual([{ from: '@topic' }, { from: '@partition' }, { from: '@offset' }]);
});

it('keeps out of the table what the connector masked or left out', async () => {
  const config = {
    'connector.class': SINK,
    topics: 't',
    'auto.evolve': true,
    'fields.whitelist': 'id,card,pin,age,seen',
    'db.timezone': 'Europe/Paris',
    transforms: 'mask,drop',
    'transforms.mask.type': `${SMT}.MaskField$Value`,
    'transforms.mask.fields': 'card,age',
    'transforms.drop.type': `${SMT}.ReplaceField$Value`,
    'transforms.drop.blacklist': 'pin',
  };
  const shape = shapeOf({ id: 'int8', card: 'text', pin: 'text', age: 'int4', ssn: 'text', seen: 'timestamp' });
  expect((await translate(config, shape)).tables.t).toEqual({
    columns: {
      card: { value: '' },
      age: { value: 0 },
      pin: { from: [] },
      ssn: { from: [] },
      seen: { zone: 'Europe/Paris' },
    },
  });
});

it("reads Debezium's sink, with the key from the table and the envelope from the messages", async () => {
  const config = {
    'connector.class': 'io.debezium.connector.jdbc.JdbcSinkConnector',
    topics: 'CRM.public.a',
    'insert.mode': 'upsert',
    'primary.key.mode': 'record_key',
    'delete.enabled': 'true',
    'schema.evolution': 'basic',
  };
  const survey = { fields: [{ path: ['id'] }], keyFields: [] };
  const reading = { format: { type: 'json' }, envelope: 'debezium', survey };
  const { tables, connections } = await translate(config, shapeOf({ id: 'int8' }, ['id']), reading);
  expect(tables).toEqual({ crm_public_a: { key: ['id'], unknownFields: 'add' } });
  expect(connections.crm_public_a).toMatchObject({ format: 'json', envelope: 'debezium' });
});

it("reads Strimzi's resource, flattens, and takes a key that only the message key holds", async () => {
  const resource = `kind: KafkaConnector
metadata: { name: views }
spec:
  class: ${SINK}
  config: { topics: t, insert.mode: upsert, pk.mode: record_key, pk.fields: PAGE, transforms: f,
    transforms.f.type: ${SMT}.Flatten$Value, transforms.f.delimiter: _ }`;
  const survey = { fields: [{ path: ['device', 'os'] }], keyFields: [], hasPlainKey: true };
  const shape = shapeOf({ page: 'text', device_os: 'text' });
  const { tables, connections } = await translate(resource, shape, { format: { type: 'json' }, survey });
  expect(tables.t).toMatchObject({
    key: ['page'],
    columns: { page: { from: '@key' }, device_os: { from: '$.device.os' } },
  });
  expect(connections.t.start).toEqual({ group: 'connect-views' });
});

it.each(['{"name":', 'connector.class=FileStreamSink', `connector.class=${SINK}`])('refuses %j', async (text) => {
  await expect(translate(text)).rejects.toMatchObject({ code: 'usage_invalid' });
});
