import { setImmediate } from 'timers/promises';
import { TextDecoder } from 'util';
import { formatSize } from '@weir/config';
import { WeirError } from '@weir/errors';
import { Bytes } from '@weir/fields';
import type { AsyncBuffer, Compressors } from 'hyparquet';
import { Chunk, ChunkWriter, FileEvents, unreadable } from '../chunk';
import type { FileBytes } from '../file-bytes';
import { JSON_EVENTS } from './json';
import { printerOf } from './parquet-json';
import { unpack } from './unpack';

/** Decoded at once. pyarrow makes one row group of a whole table, which as objects would not fit in memory. */
const SLICE_VALUES = 1_000_000;
/** A row group's bytes are held while it is read. Spark's are 128 MB. */
const MAX_GROUP_BYTES = 1024 ** 3;

const page =
  (codec: (packed: Buffer) => Buffer) =>
  (packed: Uint8Array): Uint8Array =>
    new Uint8Array(codec(Buffer.from(packed.buffer, packed.byteOffset, packed.length)));

const compressors: Compressors = {
  SNAPPY: page(unpack.snappy),
  GZIP: page(unpack.gzip),
  BROTLI: page(unpack.brotli),
  ZSTD: page(unpack.zstd),
};

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const parsers = {
  timestampFromNanoseconds: (nanos: bigint): bigint => nanos,
  stringFromBytes: (bytes?: Uint8Array): string | undefined => bytes && utf8.decode(bytes),
};

export function openParquet(file: FileBytes, writer: ChunkWriter): FileEvents {
  return { format: JSON_EVENTS, unit: 'row', chunks: parquetChunks(file, writer) };
}

async function* parquetChunks({ size, read }: FileBytes, writer: ChunkWriter): AsyncGenerator<Chunk> {
  const file: AsyncBuffer = {
    byteLength: size,
    slice: async (start: number, end = size) => new Uint8Array(await read(start, end)).buffer,
  };
  const json = new Bytes();
  let rows = 0;
  try {
    // An optional package, so that a registry which lacks it fails only this, and not the whole installation.
    const { cachedAsyncBuffer, parquetMetadataAsync, parquetReadObjects, parquetSchema } = await import('hyparquet');
    const metadata = await parquetMetadataAsync(file);
    const print = printerOf(parquetSchema(metadata), true);
    for (const group of metadata.row_groups) {
      if ((group.total_compressed_size ?? group.total_byte_size) > MAX_GROUP_BYTES)
        throw new Error(`a row group is over ${formatSize(MAX_GROUP_BYTES)}`);
      const groupEnd = rows + Number(group.num_rows);
      const sliceRows = Math.ceil(SLICE_VALUES / group.columns.length);
      const options = { file: cachedAsyncBuffer(file, { minSize: 0 }), metadata, compressors, parsers, utf8: false };
      while (rows < groupEnd) {
        const rowEnd = Math.min(rows + sliceRows, groupEnd);
        for (const row of await parquetReadObjects({ ...options, rowStart: rows, rowEnd })) {
          json.length = 0;
          print(row, writer.skimming ? undefined : json);
          writer.add(++rows, json.buffer, 0, json.length);
          if (writer.full) yield* writer.take();
        }
        await setImmediate();
        if (rows !== rowEnd) throw new Error('a row group has other rows than it states');
      }
    }
  } catch (error) {
    if (error instanceof WeirError) throw error;
    throw unreadable(`The Parquet file cannot be read after row ${rows}: ${(error as Error).message}`);
  }
  yield* writer.take();
}
