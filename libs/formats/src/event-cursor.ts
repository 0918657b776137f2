import { Bytes, Fault, FieldTable } from '@weir/fields';
import type { RecordCursor } from '@weir/records';
import { Codec, Piece, Splitter } from './codec';
import { readPlainKey } from './plain';
import { gunzip } from './gzip';

const NO_BYTES = Buffer.alloc(0);

/** Steps through the events of some records. After `next()`, its fields describe one event. */
export class EventCursor {
  /** The event's place within its record. */
  index = 0;
  /** Whether the record's value is null. That counts as one event in every format. */
  tombstone = false;
  private readonly bytes: Bytes;
  private readonly message = new Piece();
  private readonly key = new Piece();
  private readonly event: Piece;
  private inMessage = false;

  constructor(
    readonly record: RecordCursor,
    private readonly codec: Codec,
    private readonly splitter: Splitter | undefined,
    private readonly gzip: boolean,
  ) {
    this.bytes = new Bytes(record.buffer);
    this.event = splitter ? new Piece() : this.message;
  }

  /** Set when the event is known to be unreadable without reading it. `read` finds the other faults. */
  get fault(): Fault | undefined {
    return this.event.fault;
  }

  next(): boolean {
    const { splitter, message, event } = this;
    if (this.inMessage && splitter?.next(event)) {
      this.index++;
      return true;
    }
    this.index = 0;
    while (this.nextMessage()) {
      if (splitter === undefined) return true;
      this.inMessage = !this.tombstone && message.fault === undefined;
      if (!this.inMessage) {
        event.set(message.bytes, message.start, message.end, message.fault);
        event.headerEnd = event.headerStart;
        return true;
      }
      splitter.open(message);
      if (splitter.next(event)) return true;
    }
    return (this.inMessage = false);
  }

  /** Fills `table` from the event, which must not be a tombstone. */
  read(table: FieldTable): Fault | undefined {
    return this.event.fault ?? this.codec.read(table, this.event);
  }

  /** Fills `table` from the record's key, or leaves it empty if there is none. */
  readKey(table: FieldTable): Fault | undefined {
    if (this.findKey()) return (this.codec.readKey ?? readPlainKey)(table, this.key);
    table.beginEvent();
    return undefined;
  }

  /** The event's own original bytes, which `split: true` reads back as this one event. Empty for a tombstone. */
  payload(): Buffer {
    if (this.splitter === undefined || this.tombstone) return this.record.value() ?? NO_BYTES;
    const { bytes, start, end, headerStart, headerEnd } = this.event;
    const own = bytes.buffer.subarray(start, end);
    if (headerEnd > headerStart) return Buffer.concat([bytes.buffer.subarray(headerStart, headerEnd), own]);
    // Anything but the records' own buffer may be overwritten by the next message.
    return bytes === this.bytes ? own : Buffer.from(own);
  }

  /** Lets the codec fetch what these records need. */
  async prepare(): Promise<void> {
    await this.codec.prepare?.((look) => {
      while (this.nextMessage()) {
        if (!this.tombstone) look(this.message);
        if (this.findKey()) look(this.key);
      }
      this.record.rewind();
    });
  }

  private nextMessage(): boolean {
    const { record, message } = this;
    if (!record.next()) return false;
    this.tombstone = record.valueStart < 0;
    message.set(this.bytes, record.valueStart, record.valueEnd);
    if (this.gzip && !this.tombstone) gunzip(message);
    return true;
  }

  private findKey(): boolean {
    this.key.set(this.bytes, this.record.keyStart, this.record.keyEnd);
    return this.record.keyStart >= 0;
  }
}
