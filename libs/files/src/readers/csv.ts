import { Char, looseName } from '@weir/fields';
import { CsvSpec, RowSplitter } from '@weir/formats';
import { ChunkWriter, FileEvents, unreadable } from '../chunk';
import { detectSeparator, findHeader, readCsvRows, SAMPLE_ROWS, SEPARATORS } from '../csv-dialect';
import type { Window } from '../window';
import { lineChunks, startSplitting } from './lines';

export interface CsvOptions
  extends Partial<Pick<CsvSpec, 'delimiter' | 'quote' | 'nulls' | 'columns' | 'header' | 'padded'>> {
  /** The fields that the table takes. The header is the row that names the most of them. */
  fields?: string[];
  /** Whether a header must name one of `fields`. */
  needsKnownField?: boolean;
}

interface Header {
  delimiter: string;
  cells: string[];
  /** Where the rows below it begin. */
  end: number;
  known: number;
  /** Whether a space follows each delimiter, as in a file typed by hand. */
  padded?: boolean;
}

const SAMPLE_BYTES = 2 ** 20;
/** Titles and notes take a few rows. */
const MAX_TITLE_ROWS = 30;

/** People write `Order ID` for order_id. */
const spoken = (name: string): string => looseName(name).replace(/[\s-]/g, '');

export function openCsv(window: Window, writer: ChunkWriter, options: CsvOptions): FileEvents {
  endLinesWithFeeds(window);
  const sample = window.buffer.subarray(0, SAMPLE_BYTES);
  const { quote = '"', nulls = [''], columns, header: hasHeader = !columns } = options;
  const specOf = (delimiter: string): CsvSpec => ({ type: 'csv', gzip: false, header: false, delimiter, quote, nulls });
  const likeliest = options.delimiter ?? detectSeparator(sample);
  const known = new Map(options.fields?.map((field) => [spoken(field), field]));
  let header: Header = { delimiter: likeliest, cells: [], end: 0, known: 0 };
  if (hasHeader) {
    const delimiters = new Set(options.delimiter ? [likeliest] : [likeliest, ...SEPARATORS]);
    const headers = [...delimiters].flatMap((delimiter) => headerOf(sample, specOf(delimiter), known) ?? []);
    header = headers.sort((one, other) => other.known - one.known)[0] ?? header;
    if (!columns) checkHeader(header, options);
  }
  // A lone column has no separator, so whatever its values hold is part of them.
  const unused = header.cells.length === 1 && !options.delimiter && SEPARATORS.find((each) => !sample.includes(each));
  const spec = { ...specOf(unused || header.delimiter), padded: options.padded ?? header.padded };
  return {
    format: { ...spec, columns: columns ?? namesOf(header.cells, known) },
    unit: 'line',
    chunks: lineChunks(window, writer, new RowSplitter(spec, { singleRow: false }), header.end),
  };
}

/** Excel for Mac ends lines with a bare carriage return. */
function endLinesWithFeeds(window: Window): void {
  const start = window.buffer.subarray(0, SAMPLE_BYTES);
  const unquoted = start.toString('latin1').replace(/"[^"]*"?/g, '');
  if (unquoted.includes('\n') || !unquoted.includes('\r')) return;
  let quoted = false;
  window.prepare = (part) =>
    Buffer.from(part).map((byte) => {
      if (byte === Char.Quote) quoted = !quoted;
      return byte === Char.Return && !quoted ? Char.LineFeed : byte;
    }) as Buffer;
  window.buffer = window.prepare(window.buffer);
}

function headerOf(sample: Buffer, spec: CsvSpec, known: Map<string, string>): Header | undefined {
  const { delimiter, quote } = spec;
  const splitter = new RowSplitter(spec, { singleRow: false });
  const rows: Header[] = [];
  for (const row = startSplitting(splitter, sample); rows.length < SAMPLE_ROWS && splitter.next(row); ) {
    const options = { quote, skip_records_with_error: true };
    const cells = readCsvRows(sample.subarray(row.start, row.end), delimiter, options)[0]?.cells ?? [];
    const names = new Set(cells.map(spoken).filter((name) => known.has(name)));
    const [, ...later] = sample.toString('utf8', row.start, row.end).split(delimiter);
    const padded = later.length > 0 && later.every((cell) => cell.startsWith(' '));
    rows.push({ delimiter, cells, end: row.end, known: names.size, padded });
  }
  if (rows.length === 0) return undefined;
  const top = rows.slice(0, MAX_TITLE_ROWS);
  const most = Math.max(...top.map((row) => row.known));
  const byShape = rows[findHeader(rows)];
  const byNames = top.find((row) => row.known === most);
  // A title can be the name of one column, as `Date, 15 June` is.
  return most === 0 || (byShape.known === most && byNames?.cells.length !== byShape.cells.length) ? byShape : byNames;
}

function checkHeader({ cells, known }: Header, { fields = [], needsKnownField }: CsvOptions): void {
  const text = JSON.stringify(cells.join(', ').slice(0, 200));
  if (cells.some((cell) => cell.includes('\ufffd'))) {
    throw unreadable(`The header is not UTF-8: ${text}`, 'Save the file as CSV UTF-8.');
  }
  const repeated = cells.find((cell, index) => cell !== '' && cells.indexOf(cell) < index);
  if (repeated) throw unreadable(`Two columns are called ${JSON.stringify(repeated)}`, 'Rename or remove one.');
  if (needsKnownField && known === 0 && cells.length > 0) {
    throw unreadable(
      `No row near the top names a field that the table takes. The likeliest header is ${text}`,
      `Name the columns ${fields.slice(0, 12).join(', ')}. If there is no header, list the names in \`columns\`.`,
    );
  }
}

/** A name is changed only if no rule of the mapping would match it, and no other column has the name it would get. */
function namesOf(cells: string[], known: Map<string, string>): string[] {
  const present = new Set(cells.map(looseName));
  return cells.map((cell) => {
    const field = known.get(spoken(cell));
    return field === undefined || present.has(looseName(field)) ? cell : field;
  });
}
