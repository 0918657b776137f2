import { setImmediate } from 'timers/promises';
import type { FormatSpec } from '@weir/catalog';
import { WeirError } from '@weir/errors';
import { Run, RunWriter } from '@weir/records';

export const CHUNK_BYTES = 2 * 2 ** 20;
export const MAX_EVENT_BYTES = 8 * 2 ** 20;

export type FileFormat = Extract<FormatSpec, { type: 'json' | 'csv' }>;

/** Some events of a file, one a record. A record's offset is its event's line or row in the file, from 1. */
export interface Chunk {
  run: Run;
  events: number;
}

export interface FileEvents {
  /** How to read one event. */
  format: FileFormat;
  /** What offsets count. */
  unit: 'line' | 'row';
  chunks: AsyncIterable<Chunk>;
}

export interface OpenFile extends FileEvents {
  /** From now on `chunks` only looks for damage, and copies no more events. */
  skim(): void;
}

export const unreadable = (message: string, cure?: string): WeirError =>
  new WeirError('file_unreadable', message, { cure });

/** Room for the event that fills a chunk, unless that is a large one. */
const SPARE_BYTES = 64 * 1024;

export class ChunkWriter {
  skimming = false;
  private writer?: RunWriter;
  private skimmedBytes = 0;
  private arrivedAtMs = 0;
  /** Most requests end within their first chunk, so only the later ones start at full size. */
  private expectedBytes?: number;

  get full(): boolean {
    return (this.writer?.byteLength ?? this.skimmedBytes) >= CHUNK_BYTES;
  }

  add(place: number, buffer: Buffer, start: number, end: number): void {
    if (this.skimming) {
      this.skimmedBytes += end - start;
      return;
    }
    if (!this.writer) {
      this.writer = new RunWriter(undefined, this.expectedBytes);
      this.arrivedAtMs = Date.now();
    }
    this.writer.appendValue(place, this.arrivedAtMs, buffer, start, end);
  }

  /** Gives the events added since the last call, if there are any. */
  async *take(): AsyncGenerator<Chunk> {
    const { writer, full } = this;
    this.writer = undefined;
    this.skimmedBytes = 0;
    this.expectedBytes = CHUNK_BYTES + SPARE_BYTES;
    // Bytes that are in memory already are read without a pause, and would starve heartbeats and open transactions.
    if (full) await setImmediate();
    if (writer) yield { run: writer.finish(), events: writer.count };
  }
}
