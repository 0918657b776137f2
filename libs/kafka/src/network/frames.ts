import { borrowBuffer } from '@weir/collections';

const SIZE_BYTES = 4;
/** Well above any fetch. A greater size is the start of something else, such as a TLS alert or an HTTP reply. */
const MAX_FRAME_BYTES = 256 * 1024 * 1024;
const SCRATCH_BYTES = 16 * 1024;

/**
 * Cuts a socket's bytes into size-prefixed frames. Once a frame's size is known the socket reads straight into the
 * frame's own buffer, so a fetch of many MB is never copied. Whoever is done with all that it held may return it.
 */
export class FrameReader {
  private readonly scratch = Buffer.allocUnsafe(SCRATCH_BYTES);
  private frame: Buffer | undefined;
  /** Of the frame, or of the scratch buffer while there is none. */
  private filled = 0;

  constructor(private readonly onFrame: (frame: Buffer) => void) {}

  /** Where the next read must go. */
  space(): Buffer {
    return (this.frame ?? this.scratch).subarray(this.filled);
  }

  received(bytes: number): void {
    this.filled += bytes;
    if (this.frame) this.deliverIfWhole(this.frame);
    else this.drainScratch();
  }

  private drainScratch(): void {
    let rest = this.scratch.subarray(0, this.filled);
    while (rest.length >= SIZE_BYTES) {
      const size = rest.readUInt32BE();
      if (size > MAX_FRAME_BYTES) throw new Error('its answer is not plain Kafka protocol; does the listener use TLS?');
      this.frame = borrowBuffer(size);
      this.filled = rest.copy(this.frame, 0, SIZE_BYTES);
      rest = rest.subarray(SIZE_BYTES + this.filled);
      if (!this.deliverIfWhole(this.frame)) return;
    }
    this.filled = rest.copy(this.scratch);
  }

  private deliverIfWhole(frame: Buffer): boolean {
    if (this.filled < frame.length) return false;
    this.frame = undefined;
    this.filled = 0;
    this.onFrame(frame);
    return true;
  }
}
