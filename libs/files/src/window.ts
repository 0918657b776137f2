import { Char } from '@weir/fields';
import { CHUNK_BYTES, MAX_EVENT_BYTES } from './chunk';

/** Enough that an event which starts within the first chunk ends inside the window, unless it is too large. */
const REACH_BYTES = CHUNK_BYTES + MAX_EVENT_BYTES + 16;

/** The next stretch of a stream in one buffer, so that no reader has to stop in the middle of an event. */
export class Window {
  buffer: Buffer = Buffer.alloc(0);
  /** Whether the buffer reaches the stream's end. */
  ended = false;
  /** Applied to each part as it is read. */
  prepare = (part: Buffer): Buffer => part;
  private line = 1;
  /** The end of `line`, or the buffer's length if that is not in sight. Negative until it is looked for. */
  private lineEnd = -1;
  /** Used again for each stretch, since V8 answers large new buffers with full collections. */
  private store = Buffer.alloc(0);

  constructor(private readonly parts: AsyncIterator<Buffer>) {}

  /** Drops `count` bytes and reads on until it holds `reachBytes`, over the old buffer. False when nothing is left. */
  async advance(count: number, reachBytes = REACH_BYTES): Promise<boolean> {
    this.lineAt(count);
    this.lineEnd = -1;
    this.buffer = this.buffer.subarray(count);
    // Reading twice as far copies each byte twice at most.
    if (!this.ended && this.buffer.length < reachBytes) await this.fill(reachBytes + Math.min(reachBytes, REACH_BYTES));
    return this.buffer.length > 0;
  }

  /** The line of a position in the buffer, from 1. Positions must not fall. */
  lineAt(position: number): number {
    if (this.lineEnd < 0) this.lineEnd = this.findLineEnd(0);
    for (; this.lineEnd < position && this.lineEnd < this.buffer.length; this.line++)
      this.lineEnd = this.findLineEnd(this.lineEnd + 1);
    return this.line;
  }

  private findLineEnd(start: number): number {
    const found = this.buffer.indexOf(Char.LineFeed, start);
    return found < 0 ? this.buffer.length : found;
  }

  private async fill(bytes: number): Promise<void> {
    const parts = this.buffer.length > 0 ? [this.buffer] : [];
    let { length } = this.buffer;
    while (length < bytes && !this.ended) {
      const { done, value } = await this.parts.next();
      if (done) this.ended = true;
      else length += parts[parts.push(this.prepare(value)) - 1].length;
    }
    if (parts.length === 1) {
      [this.buffer] = parts;
      return;
    }
    if (this.store.length < length) this.store = Buffer.allocUnsafe(this.ended ? length : length + REACH_BYTES);
    let end = 0;
    for (const part of parts) end += part.copy(this.store, end);
    this.buffer = this.store.subarray(0, end);
  }
}
