import type { Envelope } from '@weir/catalog';
import { Bytes, Fault, Field, FieldTable, Kind, MetadataName, parseSource, Source, Value } from '@weir/fields';
import type { EventCursor } from '@weir/formats';
import type { RecordCursor } from '@weir/records';
import { Change, Opener, openerFor } from './envelopes';

/** Where the events come from, and when they are handled. */
export interface Origin {
  topic: string;
  partition: number;
  processedAtMs?: number;
}

/** Fills a field table from an event: through its envelope, and with the `@` sources that were asked for. */
export class EventFields {
  readonly table: FieldTable;
  /** What the event last read does to a row. */
  change: Change = 'upsert';
  processedAtMs = 0;
  /** False leaves an event's own bytes unread, for a reader of `@` sources alone. */
  opensEvents = true;
  private readonly opener: Opener;
  private readonly metadata: { root: MetadataName; name?: string; field: Field }[] = [];
  private readonly recordBytes = new Bytes();
  private keyTable: FieldTable | undefined = undefined;
  private topic = new Bytes();
  private partition = 0;

  constructor(envelope: Envelope | undefined, options?: { readsUnknown: boolean }) {
    this.table = new FieldTable(options);
    this.opener = openerFor(envelope);
  }

  /** Whether the event last read brought a Kafka Connect schema. */
  get hasSchema(): boolean {
    return this.opener.hasSchema;
  }

  /** Until `setTime` says better, `@eventTime` and `@timestamp` are the arrival time. */
  want({ root, path }: Source): Field {
    if (root === '$') return this.table.want(path);
    const field = new Field(`@${root}`);
    this.metadata.push({ root, name: path[0]?.toString(), field });
    if (root === 'key') (this.keyTable ??= new FieldTable()).want([]);
    return field;
  }

  /** Takes paths and `@` names, or the one name of a column, which matches a field as that column does. */
  wantAlternatives(texts: string[]): Field[] {
    if (texts.length === 1 && !/^[$@]/.test(texts[0])) return this.table.wantByName(texts[0]);
    return texts.map((text) => this.want(parseSource(text)));
  }

  begin({ topic, partition, processedAtMs = Date.now() }: Origin): void {
    this.topic = Bytes.of(topic);
    this.partition = partition;
    this.processedAtMs = processedAtMs;
  }

  read(event: EventCursor): Fault | undefined {
    let fault: Fault | undefined;
    if (event.tombstone) {
      this.table.beginEvent();
      this.change = 'delete';
    } else if (!this.opensEvents) {
      this.table.beginEvent();
      this.change = 'upsert';
      fault = event.fault;
    } else {
      fault = this.opener.open(event, this.table);
      this.change = this.opener.change;
    }
    for (let index = 0; index < this.metadata.length; index++) {
      const { root, name, field } = this.metadata[index];
      if (name === undefined) this.describe(root, event, this.table.fill(field));
      else this.readHeader(event.record, name, field);
    }
    return fault;
  }

  /** Gives the sources called `root` a time, in microseconds since 1970. */
  setTime(root: MetadataName, timeUs: number): void {
    for (const each of this.metadata) if (each.root === root) setInstant(each.field.value, timeUs);
  }

  private describe(root: MetadataName, event: EventCursor, value: Value): void {
    const { record } = event;
    switch (root) {
      case 'topic':
        return value.setRange(Kind.Text, this.topic, 0, this.topic.length, false);
      case 'partition':
        return value.setNumber(Kind.Integer, this.partition);
      case 'offset':
        return value.setNumber(Kind.Integer, record.offset);
      case 'key':
        return this.readKey(event, value);
      case 'headers':
        return this.readHeaders(record, value);
      case 'processedTime':
        return setInstant(value, this.processedAtMs * 1000);
      default:
        return setInstant(value, (record.timestampMs < 0 ? this.processedAtMs : record.timestampMs) * 1000);
    }
  }

  /** The key's bytes as they are, unless they are in the registry's framing. */
  private readKey(event: EventCursor, value: Value): void {
    const { buffer, keyStart, keyEnd } = event.record;
    const { keyTable } = this;
    if (keyStart < 0) return value.setNumber(Kind.Null, 0);
    if (keyTable && buffer[keyStart] === 0 && !event.readKey(keyTable)) return value.copy(keyTable.root.value);
    this.recordBytes.wrap(buffer);
    value.setRange(Kind.Binary, this.recordBytes, keyStart, keyEnd, false);
  }

  private readHeader(record: RecordCursor, name: string, field: Field): void {
    const header = record.header(name);
    if (header === undefined) return;
    this.recordBytes.wrap(record.buffer);
    const start = header ? header.byteOffset - record.buffer.byteOffset : 0;
    const end = start + (header?.length ?? 0);
    this.table.fill(field).setRange(header ? Kind.Binary : Kind.Null, this.recordBytes, start, end, false);
  }

  /** A JSON object. The last of a repeated name counts, and a value that is not text is written as `\x` and hex. */
  private readHeaders(record: RecordCursor, value: Value): void {
    const { scratch } = this.table;
    const start = scratch.length;
    const entries = record.headers().map(({ name, value: bytes }) => [name.replaceAll('\0', '\\x00'), textOf(bytes)]);
    scratch.appendText(JSON.stringify(Object.fromEntries(entries)));
    value.setRange(Kind.Object, scratch, start, scratch.length, true);
  }
}

function textOf(bytes: Buffer | null): string | null {
  if (bytes === null) return null;
  const text = bytes.toString();
  return text.includes('\0') || text.includes('\ufffd') ? `\\x${bytes.toString('hex')}` : text;
}

function setInstant(value: Value, timeUs: number): void {
  const seconds = Math.floor(timeUs / 1e6);
  value.setTime(Kind.Instant, seconds, (timeUs - seconds * 1e6) | 0);
}
