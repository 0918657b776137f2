import { skipByteOrderMark } from '@weir/fields';
import { ChunkWriter, FileEvents, OpenFile, unreadable } from './chunk';
import { FileBytes, partsOf } from './file-bytes';
import { detectType, FileType } from './file-type';
import { gunzipped, isGzip } from './gzip';
import { openAvro } from './readers/avro';
import { CsvOptions, openCsv } from './readers/csv';
import { openJson, openNdjson } from './readers/json';
import { openParquet } from './readers/parquet';
import { Window } from './window';

export interface FileOptions extends CsvOptions {
  /** By default, told from the first bytes and the name. */
  type?: FileType;
  /** For JSON, the array that holds the events. */
  each?: string;
}

const HEAD_BYTES = 512;

/** Finds out how a file is written, and reads it a chunk at a time. The same bytes and options give the same offsets. */
export async function openFile(file: FileBytes, options: FileOptions = {}): Promise<OpenFile> {
  const writer = new ChunkWriter();
  return { ...(await openReader(file, options, writer)), skim: () => void (writer.skimming = true) };
}

async function openReader(file: FileBytes, options: FileOptions, writer: ChunkWriter): Promise<FileEvents> {
  const magic = await file.read(0, Math.min(4, file.size));
  if (options.type === 'parquet' || (!options.type && detectType(file.name, magic) === 'parquet')) {
    return openParquet(file, writer);
  }
  const window = new Window(isGzip(magic) ? gunzipped(partsOf(file)) : partsOf(file));
  await window.advance(0);
  await window.advance(skipByteOrderMark(window.buffer, 0, window.buffer.length));
  const type = options.type ?? detectType(file.name, window.buffer);
  if (type === 'parquet') throw unreadable('Parquet cannot be read through gzip', 'Unpack the file first.');
  if (type === 'avro') return openAvro(window, writer);
  if (window.buffer.subarray(0, HEAD_BYTES).includes(0) && type !== 'ndjson') {
    throw unreadable(
      'The file is not UTF-8 text',
      'Save it as CSV UTF-8 or JSON, not as a workbook, an archive or UTF-16.',
    );
  }
  if (type === 'csv') return openCsv(window, writer, options);
  return type === 'ndjson' && !options.each ? openNdjson(window, writer) : openJson(window, writer, options.each);
}
