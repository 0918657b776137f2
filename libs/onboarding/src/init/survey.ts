import type { Envelope, FormatSpec } from '@weir/catalog';
import { isMapping } from '@weir/config';
import { formatPath, Kind } from '@weir/fields';
import type { Registries } from '@weir/formats';
import { FieldReader } from '@weir/rows';
import { visitEvents } from '../events';
import type { Sample } from '../sample';
import { tryParse } from './attempt';

export interface Source {
  samples: Sample[];
  format: FormatSpec;
  envelope?: Envelope;
  registries: Registries;
}

/** What one field held in the sample. */
export interface FieldProfile {
  /** Empty for an event that is no object. */
  path: string[];
  /** Of the values that were not null. */
  kinds: Set<Kind>;
  /** The distinct values as text, without objects, arrays and bytes. */
  texts: Set<string>;
  /** Whether any event lacked it, or had null. */
  sometimesMissing: boolean;
  /** Whether it was the same as the message's key in every event. */
  equalsKey: boolean;
}

export interface Survey {
  events: number;
  unreadable: number;
  firstFault?: string;
  fields: FieldProfile[];
  /** Fields beyond the limit on columns. */
  hasMoreFields: boolean;
  /** The members of the first message key, if that is an object. */
  keyFields: string[];
  allKeyed: boolean;
  /** Whether the first message key is text as it stands: not JSON's object or string, and not binary. */
  hasPlainKey: boolean;
}

/** Deeper objects, and those with more members, are kept whole as jsonb: their names are likely data. */
const MAX_DEPTH = 3;
const MAX_NESTED_MEMBERS = 50;
const MAX_FIELDS = 500;

class Branch {
  readonly members = new Map<string, Branch>();
  isLeaf = false;

  add(value: unknown, depth: number): void {
    if (value === null) return;
    if (!isMapping(value) || depth === MAX_DEPTH) {
      // At the top, a stray array or number among objects is a bad event, not the topic's shape.
      this.isLeaf ||= depth > 0;
      return;
    }
    for (const [name, member] of Object.entries(value)) {
      if (!this.members.has(name) && this.members.size <= MAX_FIELDS) this.members.set(name, new Branch());
      this.members.get(name)?.add(member, depth + 1);
    }
  }

  paths(path: string[]): string[][] {
    const names = [...this.members.keys()];
    const isMap = path.length > 0 && (names.length > MAX_NESTED_MEMBERS || names.some((name) => /^\d/.test(name)));
    if (this.isLeaf || names.length === 0 || isMap) return [path];
    return [...this.members].flatMap(([name, member]) => member.paths([...path, name]));
  }
}

/** Reads the sample twice: for the names in it, then for their values with the types that the format gives them. */
export async function survey(source: Source): Promise<Survey> {
  const root = new Branch();
  const faults = new Map<number, string>();
  await readEach(source, ['$'], faults, (reader) => {
    if (reader.kind(0) === Kind.Object) root.add(tryParse(reader.text(0) ?? ''), 0);
  });
  const paths = root.paths([]);
  const fields = paths
    .slice(0, MAX_FIELDS)
    .map(
      (path): FieldProfile => ({ path, kinds: new Set(), texts: new Set(), sometimesMissing: false, equalsKey: true }),
    );

  let [events, allKeyed] = [0, true];
  let firstKey: string | undefined;
  await readEach(source, [...fields.map(({ path }) => formatPath(path)), '@key'], faults, (reader) => {
    const key = reader.text(fields.length);
    events++;
    allKeyed &&= key !== undefined;
    firstKey ??= key;
    fields.forEach((field, index) => observe(field, reader, index, key));
  });
  return {
    events,
    unreadable: faults.size,
    firstFault: [...faults.values()][0],
    fields,
    hasMoreFields: paths.length > MAX_FIELDS,
    keyFields: membersOfKey(firstKey),
    allKeyed,
    hasPlainKey: /^[^{"\p{Cc}]\P{Cc}*$/u.test(firstKey ?? ''),
  };
}

function observe(field: FieldProfile, reader: FieldReader, index: number, key: string | undefined): void {
  const kind = reader.kind(index);
  const isPlain = kind > Kind.Null && kind !== Kind.Object && kind !== Kind.Array && kind !== Kind.Binary;
  const text = isPlain ? reader.text(index) : undefined;
  if (kind > Kind.Null) field.kinds.add(kind);
  else field.sometimesMissing = true;
  if (text !== undefined) field.texts.add(text);
  field.equalsKey &&= text !== undefined && (text === key || `"${text}"` === key);
}

/** Shows `look` each event that holds a row. `faults` gains the unreadable ones by ordinal, and a later pass skips them. */
async function readEach(
  { samples, format, envelope, registries }: Source,
  sources: string[],
  faults: Map<number, string>,
  look: (reader: FieldReader) => void,
): Promise<void> {
  const reader = new FieldReader(sources, envelope);
  let ordinal = 0;
  await visitEvents(samples, format, registries, (event) => {
    if (faults.has(++ordinal)) return;
    const fault = reader.read(event);
    if (fault) faults.set(ordinal, fault.message);
    else if (reader.change === 'upsert') look(reader);
  });
}

function membersOfKey(key: string | undefined): string[] {
  const parsed = tryParse(key ?? '');
  const bare = isMapping(parsed) && 'schema' in parsed && 'payload' in parsed ? parsed.payload : parsed;
  return isMapping(bare) ? Object.keys(bare) : [];
}
