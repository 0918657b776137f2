import { Bytes } from './bytes';
import { Field, Members } from './field';
import { looseName, Path } from './path';
import { Kind, Value } from './value';

export const ABSENT: Readonly<Value> = new Value();

/**
 * Where formats and columns meet. A reader declares the fields that it wants, once; a format then fills them for each
 * event. Every format fills the same table, so all of them share one mapping and one set of column writers.
 */
export class FieldTable {
  readonly root = new Field('$');
  readonly members = new Members();
  /** Holds the values of the current event that are not in its message as they stand. */
  readonly scratch = new Bytes();
  eventNumber = 0;
  /** The first `unknownCount` entries are the current event's top-level fields that nothing uses. */
  readonly unknown: Field[] = [];
  unknownCount = 0;
  /** Whether anyone looks at the values in `unknown`. If not, a format may skip them. */
  readonly readsUnknown: boolean;
  private readonly spellings = new Map<string, Field[][]>();
  private readonly columnNames = new Set<string>();

  constructor({ readsUnknown = false } = {}) {
    this.readsUnknown = readsUnknown;
    this.root.members = this.members;
    this.members.onDiscovery = (field) => this.matchLoosely(field);
  }

  want(path: Path): Field {
    return this.root.want(path);
  }

  /**
   * The top-level fields that feed a column called `name`, best first: the exact name, then other spellings of it in
   * alphabetical order. The list grows as events bring spellings.
   */
  wantByName(name: string): Field[] {
    const fields = [this.want([name])];
    this.columnNames.add(name);
    this.spellings.set(looseName(name), [...(this.spellings.get(looseName(name)) ?? []), fields]);
    return fields;
  }

  /** Call this once everything is declared, if fields are wanted both by name and by path. */
  shareDeclaredSpellings(): void {
    for (const field of this.members.used()) if (!this.columnNames.has(field.name)) this.matchLoosely(field);
  }

  beginEvent(): void {
    this.eventNumber++;
    this.unknownCount = 0;
    this.scratch.length = 0;
  }

  /** Marks a field as present in the current event, and returns the value for the format to set. */
  fill(field: Field): Value {
    field.seenIn = this.eventNumber;
    return field.value;
  }

  /** As `fill`, for a member of the root. */
  fillTopLevel(field: Field): Value {
    if (!field.used && field.seenIn !== this.eventNumber) this.unknown[this.unknownCount++] = field;
    return this.fill(field);
  }

  valueOf(field: Field): Value {
    return field.seenIn === this.eventNumber ? field.value : ABSENT;
  }

  /** The first alternative that has a value; failing that null, if one is null. */
  firstOf(alternatives: Field[]): Value {
    let found = ABSENT;
    for (let index = 0; index < alternatives.length; index++) {
      const field = alternatives[index];
      if (field.seenIn !== this.eventNumber) continue;
      found = field.value;
      if (found.kind !== Kind.Null) break;
    }
    return found;
  }

  private matchLoosely(field: Field): void {
    if (this.spellings.size === 0) return;
    for (const fields of this.spellings.get(looseName(field.name)) ?? []) {
      const before = fields.findIndex((other, index) => index > 0 && other.name > field.name);
      fields.splice(before < 0 ? fields.length : before, 0, field.want([]));
    }
  }
}
