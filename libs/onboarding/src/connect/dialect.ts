import { WeirError } from '@weir/errors';
import type { ConnectorConfig } from './config';

/** The settings that the JDBC sinks of Confluent, Aiven and Debezium share under different names. */
export interface Dialect {
  /** Debezium's sink opens Debezium's envelope without a transform. */
  readsChanges: boolean;
  keyMode: string;
  keyFields: string[];
  addsColumns: boolean;
  zone?: string;
  /** The filter on fields, which may differ by topic. */
  fieldsOf(topic: string): { included: string[]; excluded: string[] };
  /** `topic` is the name after any transforms. */
  tableOf(topic: string): string;
  /** Whether `tableOf` gives the same for every topic. */
  hasOneTable: boolean;
}

export function dialectOf(config: ConnectorConfig): Dialect {
  const type = config.get('connector.class') ?? '';
  if (!/JdbcSinkConnector$|^PostgresSink$/.test(type)) {
    const found = type
      ? `its \`connector.class\` is ${JSON.stringify(type)}`
      : 'no `connector.class` can be read in it';
    throw new WeirError('usage_invalid', `This is not the configuration of a JDBC sink: ${found}`, {
      cure: 'Give the JSON, YAML or .properties file of a connector whose `connector.class` is JdbcSinkConnector.',
    });
  }
  const template = config.get('table.name.format') ?? '${topic}';
  return {
    hasOneTable: !template.includes('${'),
    ...(type.startsWith('io.debezium.') ? debezium : confluent)(config, template),
  };
}

/** Both read dots as DATABASE.SCHEMA.TABLE. PostgreSQL folds a name that they do not quote. */
function tableName(name: string, isQuoted: boolean): string {
  return (isQuoted ? name : name.toLowerCase())
    .split('.')
    .slice(-2)
    .join('.')
    .replace(/^public\./, '');
}

function confluent(config: ConnectorConfig, template: string): Omit<Dialect, 'hasOneTable'> {
  const included = config.list('fields.whitelist');
  const isQuoted = config.word('quote.sql.identifiers') !== 'never' && config.word('sql.quote.identifiers') !== 'false';
  return {
    readsChanges: false,
    keyMode: config.word('pk.mode') ?? 'none',
    keyFields: config.list('pk.fields'),
    addsColumns: config.word('auto.evolve') === 'true',
    zone: config.get('db.timezone'),
    fieldsOf: () => ({ included, excluded: [] }),
    tableOf: (topic) => tableName(template.replaceAll('${topic}', topic), isQuoted),
  };
}

function debezium(config: ConnectorConfig, template: string): Omit<Dialect, 'hasOneTable'> {
  const [included, excluded] = [config.list('field.include.list'), config.list('field.exclude.list')];
  const isQuoted = config.word('quote.identifiers') === 'true';
  /** An item is FIELD or TOPIC:FIELD. */
  const forTopic = (items: string[], topic: string): string[] =>
    items.flatMap((item) =>
      !item.includes(':') ? item : item.startsWith(`${topic}:`) ? item.slice(topic.length + 1) : [],
    );
  return {
    readsChanges: true,
    keyMode: config.word('primary.key.mode') ?? 'none',
    keyFields: config.list('primary.key.fields'),
    addsColumns: config.word('schema.evolution') === 'basic',
    zone: config.get('database.time_zone') ?? config.get('use.time.zone'),
    fieldsOf: (topic) => ({ included: forTopic(included, topic), excluded: forTopic(excluded, topic) }),
    tableOf(topic) {
      // A change's `source` names what its topic ends in.
      const [table, schema = ''] = topic.split('.').reverse();
      const name = template
        .replaceAll('${topic}', topic.replaceAll('.', '_'))
        .replaceAll('${source.table}', table)
        .replace(/\$\{source\.(schema|db)}/g, schema);
      return tableName(name, isQuoted);
    },
  };
}
