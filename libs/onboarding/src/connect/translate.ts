import { WeirError } from '@weir/errors';
import type { TableShape } from '@weir/tables';
import { snakeCase } from '../init/names';
import type { Reading } from '../init/read-source';
import { Proposal } from '../proposal';
import { ConnectorConfig } from './config';
import { Dialect, dialectOf } from './dialect';
import { Sink } from './sink';
import { translateTable } from './table';
import { translateTransforms } from './transforms';

/** A configuration leaves much to the worker, the messages and the tables. */
export interface Surroundings {
  listTopics(): Promise<string[]>;
  findTable(name: string): Promise<TableShape | undefined>;
  /** Undefined for a topic that is empty or cannot be read. */
  readTopic(name: string): Promise<Reading | undefined>;
}

/** By the converter's class, or by Confluent Cloud's word for it. */
const FORMATS = new Map(
  Object.entries({
    jsonconverter: 'json',
    avroconverter: 'avro',
    protobufconverter: 'protobuf',
    jsonschemaconverter: 'json-schema',
    stringconverter: 'text',
    bytearrayconverter: 'bytes',
    avro: 'avro',
    protobuf: 'protobuf',
    json_sr: 'json-schema',
  }),
);

/** Weir sizes batches, retries, keeps dead letters, reads keys and logs in by itself. */
const NEEDLESS_PREFIXES = [
  'connection.',
  'tasks.max',
  'batch.size',
  'max.retries',
  'retry.backoff.ms',
  'errors.',
  'dialect.name',
  'table.types',
  'auto.create',
  'key.converter',
  'input.key.format',
  'use.reduction.buffer',
];

/**
 * Turns a JDBC sink's configuration into a catalog, and warns of all that it could not carry over. No value that may be
 * a secret goes into either.
 */
export async function translateConnector(text: string, surroundings: Surroundings): Promise<Proposal> {
  const config = ConnectorConfig.parse(text);
  const dialect = dialectOf(config);
  const sink = new Sink();
  const stated = translateConverter(config, sink);
  translateTransforms(config, sink);
  const mode = config.word('insert.mode') ?? 'insert';
  if (mode === 'update')
    sink.warnings.push('`insert.mode` was `update`, but Weir also inserts a row whose key is new.');
  const writing = { sink, dialect, upserts: mode !== 'insert', deletes: config.word('delete.enabled') === 'true' };
  const start = translateStart(config, sink);

  const proposal = new Proposal(
    'Translated from a JDBC sink. Try it with `weir preview`, then stop the connector and apply it.',
  );
  const names = new Set<string>();
  for (const { topic, sampled } of await topicsOf(config, dialect, sink, surroundings)) {
    const routed = sink.renames.reduce((renamed, rename) => rename(renamed), sampled ?? '');
    const table = dialect.tableOf(routed);
    const reading = sampled === undefined ? undefined : await surroundings.readTopic(sampled);
    const shape = await surroundings.findTable(table);
    proposal.set(['tables', table], translateTable(writing, { table, topic: routed, shape, survey: reading?.survey }));
    let name = snakeCase(typeof topic === 'string' ? topic : table).slice(0, 90) || 'sink';
    if (names.has(name)) name += `_${names.size + 1}`;
    names.add(name);
    proposal.set(['connections', name], { topic, table, ...formatOf(stated, reading, sink, dialect), ...start });
  }

  for (const prefix of NEEDLESS_PREFIXES) config.dismiss(prefix);
  const untranslated = config.unreadKeys();
  proposal.warnings.push(...new Set(sink.warnings));
  if (untranslated.length > 0) proposal.warnings.push(`not translated: ${untranslated.join(', ')}.`);
  return proposal;
}

/** The type of format, if the configuration states one that Weir knows. */
function translateConverter(config: ConnectorConfig, sink: Sink): string | undefined {
  const converter = config.word('value.converter')?.split('.').at(-1) ?? config.word('input.data.format');
  const type = FORMATS.get(converter ?? '');
  if ((type ?? 'json') === 'json' && config.word('value.converter.schemas.enable') !== 'false')
    sink.envelope = 'connect';
  config.dismiss('value.converter.');
  return type;
}

/** What the messages show goes before what the configuration suggests. */
function formatOf(stated: string | undefined, reading: Reading | undefined, sink: Sink, dialect: Dialect): object {
  if (reading && (stated ?? reading.format.type) === reading.format.type) {
    // A connector takes a message for one row, whatever arrays it has.
    const { type, registry } = reading.format;
    const envelope = reading.format.each ? sink.envelope : reading.envelope;
    return { format: registry ? { type, registry } : type, ...(envelope && { envelope }) };
  }
  const type = stated ?? 'json';
  const needsRegistry = ['avro', 'protobuf', 'json-schema'].includes(type);
  if (!stated) sink.warnings.push('neither `value.converter` nor any message tells the format, so JSON is assumed.');
  if (needsRegistry) {
    sink.warnings.push(
      "put the converter's registry and its login under `registries.main` in the file that WEIR_SETTINGS names.",
    );
  }
  if (dialect.readsChanges && sink.envelope !== 'debezium') {
    sink.warnings.push("if the messages are Debezium's changes, give each connection `envelope: debezium`.");
  }
  return {
    format: needsRegistry ? { type, registry: 'main' } : type,
    ...(sink.envelope && { envelope: sink.envelope }),
  };
}

function translateStart(config: ConnectorConfig, sink: Sink): { start?: unknown } {
  const name = config.get('name');
  const group = config.get('consumer.override.group.id') ?? (name && `connect-${name}`);
  if (!group)
    sink.warnings.push('the connector has no `name`. Add `start: { group: connect-NAME }` to each connection.');
  return group ? { start: { group } } : {};
}

/** One for each connection, with the topic that stands for it. */
async function topicsOf(
  config: ConnectorConfig,
  dialect: Dialect,
  sink: Sink,
  surroundings: Surroundings,
): Promise<{ topic: string | { pattern: string }; sampled?: string }[]> {
  const pattern = config.get('topics.regex');
  let topics = config.list('topics');
  if (pattern) {
    const whole = compile(pattern);
    topics = (await surroundings.listTopics()).filter((topic) => whole.test(topic));
    if (dialect.hasOneTable) return [{ topic: { pattern }, sampled: topics[0] }];
    sink.warnings.push(
      '`topics.regex` became a connection for each topic that it matches now. A later topic needs its own.',
    );
  }
  if (topics.length === 0) {
    throw new WeirError('usage_invalid', 'The connector reads no topic', {
      cure: 'Check its `topics` or `topics.regex`.',
    });
  }
  return topics.map((topic) => ({ topic, sampled: topic }));
}

function compile(pattern: string): RegExp {
  try {
    return new RegExp(`^(?:${pattern})$`);
  } catch {
    throw new WeirError('usage_invalid', '`topics.regex` works only in Java', { cure: 'List the topics in `topics`.' });
  }
}
