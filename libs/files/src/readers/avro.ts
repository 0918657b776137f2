import { setImmediate } from 'timers/promises';
import { crc32 } from '@node-rs/crc32';
import { Bytes, Char } from '@weir/fields';
import { avroToNdjson } from '@weir/formats';
import type { Type } from 'avsc';
import { Chunk, ChunkWriter, FileEvents, unreadable } from '../chunk';
import type { Window } from '../window';
import { JSON_EVENTS } from './json';
import { MAX_BLOCK_BYTES, unpack } from './unpack';

const SYNC_BYTES = 16;
const MAGIC_BYTES = 4;

const CODECS = new Map<string, (block: Buffer) => Buffer>([
  ['null', (block) => block],
  ['deflate', unpack.deflate],
  ['zstandard', unpack.zstd],
  ['snappy', unpackChecked],
]);

function unpackChecked(block: Buffer): Buffer {
  const bytes = unpack.snappy(block.subarray(0, -4));
  if (crc32(bytes) !== block.readUInt32BE(block.length - 4)) throw new Error('a block fails its checksum');
  return bytes;
}

/** An object container file. Its records become JSON, with longs, decimals and times exact. */
export function openAvro(window: Window, writer: ChunkWriter): FileEvents {
  return { format: JSON_EVENTS, unit: 'row', chunks: avroChunks(window, writer) };
}

async function* avroChunks(window: Window, writer: ChunkWriter): AsyncGenerator<Chunk> {
  const avro = await import('avsc');
  const [long, metadata] = [avro.Type.forSchema('long'), avro.Type.forSchema({ type: 'map', values: 'bytes' })];
  const lines = new Bytes();
  let rows = 0;
  const decoding = <Result>(work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      throw unreadable(`The Avro file cannot be read after row ${rows}: ${(error as Error).message}`);
    }
  };
  const { end, sync, toLines } = decoding(() => readHeader(window.buffer, metadata));
  for (let taken = end; await window.advance(taken); ) {
    const block = decoding(() => locateBlock(window.buffer, long));
    taken = block.end + SYNC_BYTES;
    await window.advance(0, taken);
    lines.length = 0;
    decoding(() => {
      if (!sync.equals(window.buffer.subarray(block.end, taken))) throw new Error('a block is cut short or damaged');
      toLines(window.buffer.subarray(block.start, block.end), block.count, writer.skimming ? undefined : lines);
    });
    if (writer.skimming) {
      rows += block.count;
      await setImmediate();
    }
    for (let start = 0; start < lines.length; ) {
      const lineEnd = lines.buffer.indexOf(Char.LineFeed, start);
      writer.add(++rows, lines.buffer, start, lineEnd);
      start = lineEnd + 1;
      if (writer.full) yield* writer.take();
    }
  }
  yield* writer.take();
}

function readHeader(
  buffer: Buffer,
  metadataType: Type,
): { end: number; sync: Buffer; toLines: ReturnType<typeof avroToNdjson> } {
  const { value: metadata, offset } = metadataType.decode(buffer, MAGIC_BYTES);
  if (offset < 0 || offset + SYNC_BYTES > buffer.length) throw new Error('its header is cut short');
  const name = metadata['avro.codec']?.toString() ?? 'null';
  const codec = CODECS.get(name);
  if (!codec) throw new Error(`its codec ${name} is none of ${[...CODECS.keys()].join(', ')}`);
  const convert = avroToNdjson(String(metadata['avro.schema']));
  const end = offset + SYNC_BYTES;
  return {
    end,
    sync: Buffer.from(buffer.subarray(offset, end)),
    toLines: (block, count, out) => convert(codec(block), count, out),
  };
}

function locateBlock(buffer: Buffer, long: Type): { count: number; start: number; end: number } {
  const count = long.decode(buffer, 0);
  const size = long.decode(buffer, Math.max(count.offset, 0));
  if (count.offset < 0 || size.offset < 0) throw new Error('a block is cut short');
  if ([count, size].some(({ value }) => value < 0 || value > MAX_BLOCK_BYTES)) throw new Error('a block is too large');
  return { count: count.value, start: size.offset, end: size.offset + size.value };
}
