import { formatPath } from '@weir/fields';
import type { ConnectorConfig } from './config';
import type { Sink } from './sink';

interface Options {
  get(key: string): string | undefined;
  list(key: string): string[];
}

const INSERTED_SOURCES = { topic: '@topic', partition: '@partition', offset: '@offset', timestamp: '@arrivalTime' };
const UNITS: Record<string, string> = { seconds: 's', milliseconds: 'ms', microseconds: 'us', nanoseconds: 'ns' };

/** By default it drops a delete and the tombstone after it. */
function unwrapChanges(options: Options, sink: Sink): void {
  sink.envelope = 'debezium';
  const [keepsTombstones, deleteMode] = [
    options.get('drop.tombstones') === 'false',
    options.get('delete.handling.mode'),
  ];
  const mode = options.get('delete.tombstone.handling.mode') ?? deleteMode ?? 'drop';
  sink.dropsDeletes ||= !keepsTombstones && !/none|tombstone/.test(mode);
  if (mode === 'rewrite')
    sink.warnings.push('the connector marked deleted rows in `__deleted`, which Weir does not feed.');
}

/** By class name without its package. An option that a translation does not read is listed as not translated. */
const TRANSLATIONS = new Map<string, (options: Options, sink: Sink) => void>(
  Object.entries({
    ExtractNewRecordState: unwrapChanges,
    UnwrapFromEnvelope: unwrapChanges,

    TombstoneHandler(options, sink) {
      options.get('behavior');
      sink.dropsDeletes = true;
    },

    ValueToKey(options, sink) {
      sink.keyFields = options.list('fields');
    },

    // Weir finds the key in the value, and converts to each column's type.
    ExtractField$Key: (options) => options.get('field'),
    Cast$Key: (options) => options.get('spec'),
    Cast$Value: (options) => options.get('spec'),

    Flatten$Value(options, sink) {
      sink.flattenedBy = options.get('delimiter') ?? '.';
    },

    MaskField$Value(options, sink) {
      for (const field of options.list('fields')) sink.masked.set(field, options.get('replacement'));
    },

    RegexRouter(options, sink) {
      const pattern = new RegExp(`^(?:${options.get('regex')})$`);
      const replacement = (options.get('replacement') ?? '').replace(/\$0/g, '$$&');
      sink.renames.push((topic) => topic.replace(pattern, replacement));
    },

    InsertField$Value(options, sink) {
      // A trailing ! or ? says whether the field is required.
      const fieldOf = (kind: string): string | undefined => options.get(`${kind}.field`)?.replace(/[!?]$/, '');
      for (const [kind, from] of Object.entries(INSERTED_SOURCES)) {
        const field = fieldOf(kind);
        if (field) sink.insert(field, { from });
      }
      const constant = fieldOf('static');
      if (constant) sink.insert(constant, { value: options.get('static.value') ?? '' });
    },

    ReplaceField$Value(options, sink) {
      for (const field of [...options.list('exclude'), ...options.list('blacklist')]) sink.excluded.add(field);
      sink.include([...options.list('include'), ...options.list('whitelist')]);
      for (const [field, name] of options.list('renames').map((pair) => pair.split(':').map((each) => each.trim()))) {
        sink.rename(field, name, formatPath(sink.flattenedBy === '.' ? field.split('.') : [field]));
      }
    },

    TimestampConverter$Value(options, sink) {
      const field = options.get('field');
      if (!field || !['Timestamp', 'Date'].includes(options.get('target.type') ?? '')) {
        sink.warnings.push('a TimestampConverter to text or a number is not translated.');
        return;
      }
      const format = options.get('format');
      sink.column(field, format ? readingOf(format) : { unit: UNITS[options.get('unix.precision') ?? 'milliseconds'] });
    },
  }),
);

/** ISO 8601 needs no format, and is then read whatever its digits and offset. */
function readingOf(format: string): Record<string, unknown> {
  return /^yyyy-MM-dd(('T'| )HH:mm(:ss(\.S+)?)?('Z'|X+|Z)?)?$/.test(format) ? {} : { format: luxonFormat(format) };
}

/** Java's and Luxon's patterns differ only in how they spell an offset. Quoted text is left alone. */
function luxonFormat(java: string): string {
  return java.replace(/'[^']*'|X+|Z+/g, (token) =>
    token.startsWith("'") ? token : token === 'XXX' ? 'ZZ' : token === 'X' ? 'Z' : 'ZZZ',
  );
}

export function translateTransforms(config: ConnectorConfig, sink: Sink): void {
  for (const alias of config.list('transforms')) {
    const prefix = `transforms.${alias}.`;
    const type = config.get(`${prefix}type`)?.split('.').at(-1) ?? '';
    const translate = config.get(`${prefix}predicate`) ? undefined : TRANSLATIONS.get(type);
    const skip = (reason: string): void => {
      sink.warnings.push(`the transform ${alias} (${type}) is not translated. ${reason}`);
      sink.hasUnknownSteps = true;
      config.dismiss(prefix);
    };
    try {
      if (translate)
        translate({ get: (key) => config.get(prefix + key), list: (key) => config.list(prefix + key) }, sink);
      else skip('`from`, `value` and `where` may do its work. If it hid a field, give that column `from: []`.');
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      skip('Its pattern works only in Java.');
    }
  }
}
