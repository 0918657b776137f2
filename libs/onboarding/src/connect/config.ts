import { isMapping, readYaml } from '@weir/config';
import { WeirError } from '@weir/errors';

/** A connector's settings. It remembers which were read, so that the rest can be listed as not translated. */
export class ConnectorConfig {
  private readonly unread: Set<string>;

  constructor(private readonly values: Map<string, string>) {
    this.unread = new Set(values.keys());
  }

  /** Takes the REST API's JSON, with or without `config` around it, Strimzi's KafkaConnector, or a .properties file. */
  static parse(text: string): ConnectorConfig {
    const trimmed = text.trim();
    const isResource = /^kind:\s*KafkaConnector\s*$/m.test(trimmed);
    const read = trimmed.startsWith('{') ? entriesOfJson : isResource ? entriesOfResource : entriesOfProperties;
    return new ConnectorConfig(new Map(read(trimmed)));
  }

  get(key: string): string | undefined {
    this.unread.delete(key);
    return this.values.get(key)?.trim() || undefined;
  }

  /** For a value from a fixed set, which Connect takes in any case. */
  word(key: string): string | undefined {
    return this.get(key)?.toLowerCase();
  }

  list(key: string): string[] {
    return (this.get(key) ?? '')
      .split(',')
      .map((item) => item.trim())
      .filter(Boolean);
  }

  /** Marks the keys that start with `prefix` as dealt with. */
  dismiss(prefix: string): void {
    for (const key of this.unread) if (key.startsWith(prefix)) this.unread.delete(key);
  }

  unreadKeys(): string[] {
    return [...this.unread];
  }
}

function entriesOfJson(text: string): [string, string][] {
  try {
    const outer = JSON.parse(text);
    const config = isMapping(outer.config) ? { name: outer.name, ...outer.config } : outer;
    return Object.entries(config).map(([key, value]) => [key, String(value ?? '')]);
  } catch (error) {
    throw new WeirError(
      'usage_invalid',
      `The connector's configuration is not valid JSON: ${(error as Error).message}`,
      {
        cure: 'Save the answer of GET /connectors/NAME, or give a .properties file.',
      },
    );
  }
}

function entriesOfResource(text: string): [string, string][] {
  const { value, problems } = readYaml(text);
  if (!isMapping(value)) {
    throw new WeirError('usage_invalid', `The connector's resource is not valid YAML: ${problems[0]?.message}`);
  }
  const { metadata, spec } = value as { metadata?: { name?: string }; spec?: { class?: string; config?: object } };
  const config = { name: metadata?.name, 'connector.class': spec?.class, ...spec?.config };
  return Object.entries(config).map(([key, item]) => [key, String(item ?? '')]);
}

/** As java.util.Properties reads them: `=`, `:` or a space after the key, backslash escapes, and continued lines. */
function entriesOfProperties(text: string): [string, string][] {
  const unescape = (value: string): string =>
    value.replace(/\\(u[\da-f]{4}|.)/gi, (_, escape: string) =>
      escape.length > 1
        ? String.fromCharCode(parseInt(escape.slice(1), 16))
        : { n: '\n', r: '\r', t: '\t' }[escape] ?? escape,
    );
  const lines = text.split(/\r\n?|\n/).map((line) => line.trimStart());
  const entries: [string, string][] = [];
  for (let index = 0; index < lines.length; index++) {
    let line = lines[index];
    if (line === '' || /^[#!]/.test(line)) continue;
    while (/(?<!\\)(\\\\)*\\$/.test(line)) line = line.slice(0, -1) + (lines[++index] ?? '');
    const [, key, value] = /^([^\s=:]*)\s*[=:]?\s*(.*)$/s.exec(line) ?? [];
    entries.push([unescape(key), unescape(value)]);
  }
  return entries;
}
