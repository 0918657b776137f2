import { crc32c } from './crc';
import type { RecordCursor } from './cursor';
import * as layout from './layout';
import type { Run } from './run';
import { varintBytes, writeVarint } from './varint';
import { setInt64, viewOf } from './view';

type Content = Buffer | string | null;

export interface NewRecord {
  offset: number;
  timestampMs: number;
  key?: Content;
  value: Content;
  headers?: readonly { name: string; value: Content }[];
}

const MAX_OFFSET_DELTA = 2 ** 31 - 1;
/** Room for a record's length, attributes and deltas. */
const MAX_PREFIX_BYTES = 21;

const lengthOf = (content: Content): number => (content === null ? -1 : Buffer.byteLength(content));
const fieldBytes = (length: number): number => varintBytes(length) + Math.max(length, 0);

/** Builds a run of uncompressed batches. Offsets may repeat, as the events of one record do, or jump, but never fall. */
export class RunWriter {
  count = 0;
  byteLength = 0;

  private buffer: Buffer;
  private firstOffset = 0;
  private lastOffset = -1;
  private batchStart = 0;
  private batchCount = 0;
  private baseOffset = 0;
  private baseTimestampMs = 0;
  private maxTimestampMs = 0;

  /** A batch ends at the first new offset once it has `batchBytes`, which is where `splitRun` can cut. */
  constructor(private readonly batchBytes = 256 * 1024, expectedBytes = 1024) {
    this.buffer = Buffer.allocUnsafe(expectedBytes);
  }

  append({ offset, timestampMs, key = null, value, headers = [] }: NewRecord): void {
    let contentBytes = fieldBytes(lengthOf(key)) + fieldBytes(lengthOf(value)) + varintBytes(headers.length);
    for (const header of headers)
      contentBytes += fieldBytes(lengthOf(header.name)) + fieldBytes(lengthOf(header.value));
    this.beginRecord(offset, timestampMs, contentBytes);
    this.writeField(key);
    this.writeField(value);
    this.writeNumber(headers.length);
    for (const header of headers) {
      this.writeField(header.name);
      this.writeField(header.value);
    }
  }

  /** Appends a record with no key or headers, whose value is a range of `source`. */
  appendValue(offset: number, timestampMs: number, source: Buffer, start: number, end: number): void {
    this.beginRecord(offset, timestampMs, fieldBytes(-1) + fieldBytes(end - start) + varintBytes(0));
    this.writeNumber(-1);
    this.writeNumber(end - start);
    this.writeRange(source, start, end);
    this.writeNumber(0);
  }

  /** Copies the cursor's record. Given a range of `source`, that takes the place of its value; a start of -1 is null. */
  appendFrom(record: RecordCursor, start = record.valueStart, end = record.valueEnd, source = record.buffer): void {
    const { buffer, keyStart, keyEnd, headersStart, headersEnd } = record;
    const keyBytes = keyStart < 0 ? -1 : keyEnd - keyStart;
    if (keyBytes >= 0 && source === buffer && start === record.valueStart && end === record.valueEnd) {
      this.beginRecord(record.offset, record.timestampMs, varintBytes(keyBytes) + headersEnd - keyStart);
      this.writeNumber(keyBytes);
      this.writeRange(buffer, keyStart, headersEnd);
      return;
    }
    const valueBytes = start < 0 ? -1 : end - start;
    const contentBytes = fieldBytes(keyBytes) + fieldBytes(valueBytes) + headersEnd - headersStart;
    this.beginRecord(record.offset, record.timestampMs, contentBytes);
    this.writeNumber(keyBytes);
    this.writeRange(buffer, keyStart, keyStart + keyBytes);
    this.writeNumber(valueBytes);
    this.writeRange(source, start, start + valueBytes);
    this.writeRange(buffer, headersStart, headersEnd);
  }

  /** The run from the first record's offset to just past the last. */
  finish(): Run {
    this.closeBatch();
    const bytes = this.buffer.subarray(0, this.byteLength);
    return { bytes, fromOffset: this.firstOffset, toOffset: this.lastOffset + 1, aborted: [] };
  }

  private beginRecord(offset: number, timestampMs: number, contentBytes: number): void {
    if (offset < this.lastOffset) throw new RangeError(`Offset ${offset} cannot follow ${this.lastOffset}`);
    const full = offset > this.lastOffset && this.byteLength - this.batchStart >= this.batchBytes;
    if (full || offset - this.baseOffset > MAX_OFFSET_DELTA) this.closeBatch();
    this.reserve(layout.HEADER_BYTES + MAX_PREFIX_BYTES + contentBytes);
    if (this.batchCount++ === 0) {
      this.batchStart = this.byteLength;
      this.byteLength += layout.HEADER_BYTES;
      this.baseOffset = offset;
      this.baseTimestampMs = this.maxTimestampMs = timestampMs;
    }
    if (this.count++ === 0) this.firstOffset = offset;
    this.lastOffset = offset;
    this.maxTimestampMs = Math.max(this.maxTimestampMs, timestampMs);

    const timestampDelta = timestampMs - this.baseTimestampMs;
    const offsetDelta = offset - this.baseOffset;
    this.writeNumber(1 + varintBytes(timestampDelta) + varintBytes(offsetDelta) + contentBytes);
    this.buffer[this.byteLength++] = 0; // attributes
    this.writeNumber(timestampDelta);
    this.writeNumber(offsetDelta);
  }

  private closeBatch(): void {
    if (this.batchCount === 0) return;
    const batch = this.buffer.subarray(this.batchStart, this.byteLength);
    const view = viewOf(batch);
    batch.fill(0xff, 0, layout.HEADER_BYTES); // -1: no leader epoch, producer or sequence
    setInt64(view, 0, this.baseOffset);
    view.setInt32(layout.LENGTH_AT, batch.length - layout.UNCOUNTED_BYTES);
    view.setUint8(layout.MAGIC_AT, layout.MAGIC);
    view.setUint16(layout.ATTRIBUTES_AT, 0);
    view.setInt32(layout.LAST_OFFSET_DELTA_AT, this.lastOffset - this.baseOffset);
    setInt64(view, layout.BASE_TIMESTAMP_AT, this.baseTimestampMs);
    setInt64(view, layout.MAX_TIMESTAMP_AT, this.maxTimestampMs);
    view.setInt32(layout.RECORD_COUNT_AT, this.batchCount);
    view.setInt32(layout.CRC_AT, crc32c(view, layout.ATTRIBUTES_AT, batch.length));
    this.batchCount = 0;
  }

  private reserve(bytes: number): void {
    if (this.byteLength + bytes <= this.buffer.length) return;
    const larger = Buffer.allocUnsafe(Math.max(2 * this.buffer.length, this.byteLength + bytes));
    this.buffer.copy(larger, 0, 0, this.byteLength);
    this.buffer = larger;
  }

  private writeNumber(value: number): void {
    this.byteLength = writeVarint(this.buffer, this.byteLength, value);
  }

  private writeField(content: Content): void {
    this.writeNumber(lengthOf(content));
    if (typeof content === 'string') this.byteLength += this.buffer.write(content, this.byteLength);
    else if (content !== null) this.writeRange(content, 0, content.length);
  }

  private writeRange(source: Buffer, start: number, end: number): void {
    // `copy` makes a view of the range, which costs more than a few bytes by hand.
    if (end - start > 32) this.byteLength += source.copy(this.buffer, this.byteLength, start, end);
    else for (let position = start; position < end; position++) this.buffer[this.byteLength++] = source[position];
  }
}
