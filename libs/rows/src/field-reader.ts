import type { Envelope } from '@weir/catalog';
import { ByteMap, Fault, Field, Kind, Value } from '@weir/fields';
import type { EventCursor } from '@weir/formats';
import { asText } from '@weir/json';
import type { Change } from './envelopes';
import { EventFields, Origin } from './event-fields';
import { describeValue } from './problem';
import type { TimeReader } from './time/time-reader';

/** A path, an `@` name or a column's name, or alternatives of them. */
export type WantedSource = string | readonly string[];

/**
 * Reads a few fields of each event, for routing, filtering and event time. Sources are asked for by their index.
 * It reads an event to its end, since the last value of a repeated name counts, or not at all if no source is in it.
 */
export class FieldReader {
  private readonly fields: EventFields;
  private readonly sources: Field[][];

  constructor(sources: readonly WantedSource[], envelope?: Envelope) {
    this.fields = new EventFields(envelope);
    this.sources = sources.map((source) => this.fields.wantAlternatives([source].flat()));
    this.fields.table.shareDeclaredSpellings();
    this.fields.opensEvents = envelope !== undefined || sources.flat().some((source) => !source.startsWith('@'));
  }

  /** What the event last read does to a row. A delete's fields are those of the old row, if the envelope has it. */
  get change(): Change {
    return this.fields.change;
  }

  begin(origin: Origin): void {
    this.fields.begin(origin);
  }

  read(event: EventCursor): Fault | undefined {
    return this.fields.read(event);
  }

  value(index: number): Value {
    return this.fields.table.firstOf(this.sources[index]);
  }

  kind(index: number): Kind {
    return this.value(index).kind;
  }

  /** False when the source is absent or null. */
  has(index: number): boolean {
    return this.value(index).kind > Kind.Null;
  }

  text(index: number): string | undefined {
    return this.has(index) ? asText(this.value(index)).decode() : undefined;
  }

  /** Looks the source's text up without making a string of it. */
  lookup<Choice>(index: number, choices: ByteMap<Choice>): Choice | undefined {
    const value = this.value(index);
    if (value.kind <= Kind.Null) return undefined;
    const { bytes, start, end } = asText(value);
    return choices.get(bytes, start, end);
  }

  /** Microseconds since 1970, or NaN if the source is absent, null or not a time. */
  timeUs(index: number, reader: TimeReader): number {
    return reader.readUs(this.value(index));
  }

  /** The start of the source's value, for a message. */
  describe(index: number): string {
    return describeValue(this.value(index));
  }
}
