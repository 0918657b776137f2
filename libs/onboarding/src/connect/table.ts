import { formatPath, looseName } from '@weir/fields';
import type { ColumnShape, TableShape } from '@weir/tables';
import type { Survey } from '../init/survey';
import type { Dialect } from './dialect';
import type { Sink } from './sink';

export interface Writing {
  sink: Sink;
  dialect: Dialect;
  upserts: boolean;
  deletes: boolean;
}

/** One of a connector's tables, with what could be learned of it and its topic. */
export interface Destination {
  table: string;
  /** As the connector saw it, after any transforms. */
  topic: string;
  shape?: TableShape;
  survey?: Survey;
}

type Details = Record<string, unknown>;

const KAFKA_KEY = { __connect_topic: '@topic', __connect_partition: '@partition', __connect_offset: '@offset' };

/** The table's entry in the catalog. */
export function translateTable(writing: Writing, destination: Destination): Details {
  const { sink, dialect } = writing;
  const { table, topic, shape, survey } = destination;
  const columns = new Map<string, Details>();
  const nameOf = (field: string): string => columnFor(field, shape)?.name ?? field;
  const set = (field: string, details: Details): void =>
    void columns.set(nameOf(field), { ...columns.get(nameOf(field)), ...details });
  if (!shape)
    sink.warnings.push(
      `${table} was not found in DATABASE_URL. If the connector has yet to create it, use \`weir init --topic\`.`,
    );

  for (const { path } of sink.flattenedBy === undefined ? [] : survey?.fields ?? []) {
    const flat = path.join(sink.flattenedBy);
    if (path.length > 1 && columnFor(flat, shape)) set(flat, { from: formatPath(path) });
  }
  for (const [field, details] of sink.columns) {
    if (Object.keys(details).length > 0 && (!shape || columnFor(field, shape))) set(field, details);
  }
  if (dialect.zone && dialect.zone !== 'UTC') {
    for (const { name, baseType } of shape?.columns ?? [])
      if (baseType === 'timestamp') set(name, { zone: dialect.zone });
  }

  const key = keyOf(writing, destination).map(nameOf);
  if (dialect.keyMode === 'kafka') {
    Object.values(KAFKA_KEY).forEach((from, index) => key[index] && set(key[index], { from }));
  } else if (dialect.keyMode === 'record_key' && sink.keyFields.length === 0 && sink.envelope !== 'debezium') {
    findKeyInMessages(key, sink, survey, (name) => set(name, { from: '@key' }));
  }

  const filter = dialect.fieldsOf(topic);
  const isIn = (fields: Iterable<string>, name: string): boolean =>
    [...fields].some((field) => looseName(field) === looseName(name));
  const isLeftOut = (name: string): boolean =>
    isIn([...sink.excluded, ...filter.excluded], name) ||
    (sink.included !== undefined && !isIn(sink.included, name)) ||
    (filter.included.length > 0 && !isIn(filter.included, name));
  for (const name of shape?.columns.map((column) => column.name) ?? [...sink.excluded, ...filter.excluded]) {
    if (isLeftOut(name) && !key.includes(name)) columns.set(name, { from: [] });
  }
  const strays = [...sink.excluded, ...filter.excluded, ...sink.masked.keys()].filter(
    (field) => shape && !columnFor(field, shape),
  );
  if (strays.length > 0) {
    sink.warnings.push(
      `the connector withheld ${strays.join(
        ', ',
      )}, for which ${table} has no column. A column added later would be fed.`,
    );
  }
  if (!shape && (sink.included || filter.included.length > 0)) {
    sink.warnings.push(`the connector stored only some fields. Give the other columns of ${table} \`from: []\`.`);
  }
  for (const [field, replacement] of sink.masked) {
    const column = columnFor(field, shape);
    const value = replacement ?? zeroOf(column);
    if ((column || !shape) && !isLeftOut(field))
      columns.set(nameOf(field), value === undefined ? { from: [] } : { value });
  }

  // Kafka's coordinates only guarded against the connector's own repeats.
  const isKeyed = (writing.upserts || writing.deletes) && dialect.keyMode !== 'kafka' && dialect.keyMode !== 'none';
  if (isKeyed && key.length === 0)
    sink.warnings.push(`the key of ${table} is not known. Add its \`key\`, or its rows are only appended.`);
  // Adding columns would store what was left out on purpose.
  const adds = dialect.addsColumns && !sink.withholdsFields && filter.included.length + filter.excluded.length === 0;
  return {
    ...(columns.size > 0 && { columns: Object.fromEntries(columns) }),
    ...(isKeyed && key.length > 0 && { key, ...((!writing.deletes || sink.dropsDeletes) && { onDelete: 'skip' }) }),
    ...(adds && { unknownFields: 'add' }),
  };
}

function columnFor(field: string, shape?: TableShape): ColumnShape | undefined {
  const columns = shape?.columns ?? [];
  return columns.find(({ name }) => name === field) ?? columns.find(({ name }) => looseName(name) === looseName(field));
}

/** With no fields named, the connector took all of the message key's, and its upsert needed an index on just those. */
function keyOf({ sink, dialect }: Writing, { shape, survey }: Destination): string[] {
  if (dialect.keyFields.length > 0) return dialect.keyFields;
  if (dialect.keyMode === 'kafka') return Object.keys(KAFKA_KEY);
  const inKey = dialect.keyMode === 'record_key' ? [sink.keyFields, survey?.keyFields] : [];
  return [...inKey, dialect.keyMode === 'none' ? [] : shape?.uniqueKeys[0]].find((fields) => fields?.length) ?? [];
}

/** Weir reads a key's columns from the value, where producers such as ksqlDB do not repeat them. */
function findKeyInMessages(
  key: string[],
  sink: Sink,
  survey: Survey | undefined,
  takeFromKey: (name: string) => void,
): void {
  const fieldOf = (name: string): Survey['fields'][number] | undefined =>
    survey?.fields.find(({ path }) => path.length === 1 && looseName(path[0]) === looseName(name));
  if (key.length === 1 && survey?.hasPlainKey) {
    if (!fieldOf(key[0])?.equalsKey) takeFromKey(key[0]);
    return;
  }
  const absent = key.filter((name) => !fieldOf(name));
  if (absent.length > 0) {
    sink.warnings.push(
      `${absent.join(
        ', ',
      )} came from the message key. Weir needs it in the value, unless the key is plain text: then give it \`from: "@key"\`.`,
    );
  }
}

/** What MaskField writes without a `replacement`. Other types are left to their default. */
function zeroOf(column?: ColumnShape): string | number | boolean | undefined {
  if (/^(text|varchar|bpchar)$/.test(column?.baseType ?? '')) return '';
  if (/^(int[248]|float[48]|numeric)$/.test(column?.baseType ?? '')) return 0;
  return column?.baseType === 'bool' ? false : undefined;
}
