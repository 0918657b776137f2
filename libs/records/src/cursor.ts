import { corrupt } from './layout';
import { VarintReader } from './varint';

export interface Header {
  name: string;
  value: Buffer | null;
}

/** Where one batch's uncompressed records lie in a cursor's buffer, and what their deltas count from. */
export interface Segment {
  start: number;
  end: number;
  recordCount: number;
  baseOffset: number;
  baseTimestampMs: number;
  /** The broker's time stands for every record's, whatever the producer wrote. */
  logAppendTime: boolean;
}

const BEFORE_FIRST: Segment = {
  start: 0,
  end: 0,
  recordCount: 0,
  baseOffset: 0,
  baseTimestampMs: 0,
  logAppendTime: false,
};

/**
 * Steps through records in place. After `next()` the fields describe one record as ranges of `buffer`, whose slices
 * stay valid as long as the run does. A null key or value has -1 for its start and its end.
 */
export class RecordCursor {
  offset = -1;
  /** -1 if the producer gave none. */
  timestampMs = -1;
  keyStart = -1;
  keyEnd = -1;
  valueStart = -1;
  valueEnd = -1;
  /** The headers as Kafka encodes them, with their count. */
  headersStart = 0;
  headersEnd = 0;

  private readonly reader: VarintReader;
  private segment = BEFORE_FIRST;
  private nextSegment = 0;
  private recordsLeft = 0;

  constructor(
    readonly buffer: Buffer,
    private readonly segments: readonly Segment[],
    private readonly fromOffset: number,
    private readonly toOffset: number,
  ) {
    this.reader = new VarintReader(buffer);
  }

  next(): boolean {
    do {
      if (this.recordsLeft === 0 && !this.enterSegment()) return false;
      this.readRecord();
    } while (this.offset < this.fromOffset || this.offset >= this.toOffset);
    return true;
  }

  /** Goes back to before the first record. */
  rewind(): void {
    this.nextSegment = 0;
    this.recordsLeft = 0;
  }

  key(): Buffer | null {
    return this.keyStart < 0 ? null : this.buffer.subarray(this.keyStart, this.keyEnd);
  }

  value(): Buffer | null {
    return this.valueStart < 0 ? null : this.buffer.subarray(this.valueStart, this.valueEnd);
  }

  /** The value of the last header of that name, as in Kafka's own client, or undefined if there is none. */
  header(name: string): Buffer | null | undefined {
    const { reader } = this;
    let start = -1;
    let length = 0;
    for (let left = this.countHeaders(); left > 0; left--) {
      const nameBytes = this.skipHeaderPart();
      const matches = this.spells(name, reader.position - nameBytes, reader.position);
      const valueBytes = this.skipHeaderPart();
      if (!matches) continue;
      start = reader.position - valueBytes;
      length = valueBytes;
    }
    if (start < 0) return undefined;
    return length < 0 ? null : this.buffer.subarray(start, start + length);
  }

  /** In their order. A name may repeat. */
  headers(): Header[] {
    const { buffer, reader } = this;
    const headers: Header[] = [];
    for (let left = this.countHeaders(); left > 0; left--) {
      const nameBytes = this.skipHeaderPart();
      const name = buffer.toString('utf8', reader.position - nameBytes, reader.position);
      const valueBytes = this.skipHeaderPart();
      headers.push({
        name,
        value: valueBytes < 0 ? null : buffer.subarray(reader.position - valueBytes, reader.position),
      });
    }
    return headers;
  }

  private enterSegment(): boolean {
    if (this.nextSegment === this.segments.length) return false;
    this.segment = this.segments[this.nextSegment++];
    this.recordsLeft = this.segment.recordCount;
    this.headersEnd = this.segment.start;
    return true;
  }

  private readRecord(): void {
    const { reader, segment } = this;
    reader.position = this.headersEnd;
    const length = reader.read();
    const end = reader.position + length;
    reader.position++; // A record's attributes are unused.
    const timestampDelta = reader.read();
    this.timestampMs = segment.logAppendTime ? segment.baseTimestampMs : segment.baseTimestampMs + timestampDelta;
    this.offset = segment.baseOffset + reader.read();

    const keyBytes = reader.read();
    this.keyStart = keyBytes < 0 ? -1 : reader.position;
    this.keyEnd = keyBytes < 0 ? -1 : (reader.position += keyBytes);
    const valueBytes = reader.read();
    this.valueStart = valueBytes < 0 ? -1 : reader.position;
    this.valueEnd = valueBytes < 0 ? -1 : (reader.position += valueBytes);
    this.headersStart = reader.position;
    this.headersEnd = end;

    const fits = --this.recordsLeft === 0 ? end === segment.end : end < segment.end;
    if (!fits || reader.position >= end)
      throw corrupt(segment.baseOffset, 'does not hold the records that it declares');
  }

  private countHeaders(): number {
    this.reader.position = this.headersStart;
    return this.reader.read();
  }

  /** Passes a header's name or value and returns its length, which is negative for null. */
  private skipHeaderPart(): number {
    const length = this.reader.read();
    if (length > 0) this.reader.position += length;
    if (this.reader.position > this.headersEnd) throw corrupt(this.segment.baseOffset, 'has a header that overruns');
    return length;
  }

  /** Compares without making a string, unless the name goes beyond ASCII. */
  private spells(name: string, start: number, end: number): boolean {
    for (let index = 0; index < name.length; index++) {
      const code = name.charCodeAt(index);
      if (code >= 0x80) return this.buffer.toString('utf8', start, end) === name;
      if (code !== this.buffer[start + index]) return false;
    }
    return end - start === name.length;
  }
}
