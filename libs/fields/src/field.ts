import { ByteMap } from './byte-map';
import { Bytes } from './bytes';
import { JsonKey } from './json-key';
import type { Path } from './path';
import { Value } from './value';

/** Events that use data as names would otherwise grow the tree for ever. Further names are read, but not remembered. */
const MAX_REMEMBERED_NAMES = 4096;

/** A place in the tree of an event, with the value that was last found there. */
export class Field {
  readonly value = new Value();
  /** The number of the event that `value` belongs to. Stamping saves clearing every field for every event. */
  seenIn = -1;
  /** Whether the value itself is read, as opposed to only what is inside it. */
  wanted = false;
  /** Whether any path ends at or passes through this field. */
  used = false;
  /** Whether the scanner can simply step over its value, as no path goes on inside. */
  isLeaf = true;
  /** For a field that `expectRepeats`, its last object as JSON. */
  lastObject: Bytes | undefined = undefined;
  members: Members | undefined = undefined;
  /** The used elements, by index, for when the value is an array. */
  elements: Map<number, Field> | undefined = undefined;
  /** For a field that nothing uses: in how many events it was since the last report, and a bit for each `Kind`. */
  sightings = 0;
  kindsSighted = 0;

  /** The key of the member that came next last time, which is the JSON scanner's guess for this time. */
  follower: JsonKey<Field> | undefined = undefined;
  private key: JsonKey<Field> | undefined = undefined;

  constructor(readonly name: string) {}

  /** Made on demand, since names that are really data come by the million and are seen once. */
  jsonKey(): JsonKey<Field> {
    return (this.key ??= new JsonKey(this.name, this));
  }

  /** Declares that the value at `path` below this field is read, and returns its field. */
  want(path: Path): Field {
    this.used = true;
    if (path.length === 0) {
      this.wanted = true;
      return this;
    }
    this.isLeaf = false;
    const [step, ...rest] = path;
    return (typeof step === 'number' ? this.element(step) : (this.members ??= new Members()).declare(step)).want(rest);
  }

  /** For a large object that every event repeats. The scanner then compares it, which is far faster than checking it. */
  expectRepeats(): this {
    this.isLeaf = false;
    this.lastObject = new Bytes();
    return this;
  }

  /** When a name occurs twice in an object, its last value counts, and nothing of the first may show through. */
  forgetInside(): void {
    for (const inner of [...(this.members?.used() ?? []), ...(this.elements?.values() ?? [])]) {
      inner.seenIn = -1;
      inner.forgetInside();
    }
  }

  private element(index: number): Field {
    const field = (this.elements ??= new Map()).get(index) ?? new Field(String(index));
    this.elements.set(index, field);
    return field;
  }
}

/** The members of an object: those that paths declared, and those that events brought. */
export class Members {
  /** Stands before the first member, so that its `follower` is the guess for that one. */
  readonly opening = new Field('');
  /** Called for a name that no path declared. It may `want` the field. */
  onDiscovery: ((field: Field) => void) | undefined = undefined;
  /** The members that events brought and nothing uses, in the order they came. */
  readonly unused: Field[] = [];
  private readonly declared = new Map<string, Field>();
  private readonly discovered = new Map<string, Field>();
  private readonly bySpelling = new ByteMap<Field>();

  declare(name: string): Field {
    const field = this.declared.get(name) ?? new Field(name);
    this.declared.set(name, field);
    return field;
  }

  used(): Field[] {
    return [...this.declared.values()];
  }

  named(name: string): Field {
    const known = this.declared.get(name) ?? this.discovered.get(name);
    if (known) return known;
    const field = new Field(name);
    this.onDiscovery?.(field);
    if (field.used) this.declared.set(name, field);
    else if (this.discovered.size < MAX_REMEMBERED_NAMES) {
      this.discovered.set(name, field);
      this.unused.push(field);
    }
    return field;
  }

  /** The member whose name is written as these bytes. `decode` is asked once for each spelling. */
  spelled(
    bytes: Bytes,
    start: number,
    end: number,
    decode: (bytes: Bytes, start: number, end: number) => string,
  ): Field {
    const known = this.bySpelling.get(bytes, start, end);
    if (known !== undefined) return known;
    const field = this.named(decode(bytes, start, end));
    if (this.bySpelling.size < MAX_REMEMBERED_NAMES)
      this.bySpelling.add(Bytes.of(bytes.buffer.subarray(start, end)), field);
    return field;
  }
}
