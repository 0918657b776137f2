import { formatSize } from '@weir/config';
import { Bytes, Char } from '@weir/fields';
import { Piece, Splitter } from '@weir/formats';
import { Chunk, CHUNK_BYTES, ChunkWriter, MAX_EVENT_BYTES, unreadable } from '../chunk';
import type { Window } from '../window';

/** Points the splitter at a buffer, and returns the piece to pass to its `next`. */
export function startSplitting(splitter: Splitter, buffer: Buffer): Piece {
  const whole = new Piece();
  whole.set(new Bytes(buffer), 0, buffer.length);
  splitter.open(whole);
  return new Piece();
}

/** Cuts CSV or NDJSON with the splitter that reads it from topics, from the byte at `start` on. */
export async function* lineChunks(
  window: Window,
  writer: ChunkWriter,
  splitter: Splitter,
  start = 0,
): AsyncGenerator<Chunk> {
  for (let taken = start; await window.advance(taken); yield* writer.take()) {
    taken = copyLines(window, splitter, writer);
  }
}

/** Copies the events that start within a chunk's length, and returns where the rest begins. */
function copyLines(window: Window, splitter: Splitter, writer: ChunkWriter): number {
  const { buffer } = window;
  for (const event = startSplitting(splitter, buffer); splitter.next(event); ) {
    if (event.start >= CHUNK_BYTES || writer.full) return event.start;
    const line = window.lineAt(event.start);
    if (event.end - event.start > MAX_EVENT_BYTES) {
      throw unreadable(`Line ${line} is longer than ${formatSize(MAX_EVENT_BYTES)}, the most for one event`);
    }
    writer.add(line, buffer, event.start, event.end);
  }
  return window.ended ? buffer.length : buffer.lastIndexOf(Char.LineFeed) + 1 || buffer.length;
}
