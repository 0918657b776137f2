import { Bytes, Char, Fault, isSpace, skipByteOrderMark } from '@weir/fields';
import type { Piece, Splitter } from '../codec';
import type { CsvSpec } from '../types/csv';

/** Without this, rows sent one to a message would each be taken for a header and vanish. */
const NO_ROWS: Fault = {
  code: 'invalid_csv',
  message: 'The message has no row below its header. If messages have no header, list `columns` instead.',
};

/** Finds the rows of a message. Empty rows, as spreadsheets leave them, are not events. */
export class RowSplitter implements Splitter {
  private readonly delimiter: number;
  private readonly quote: number;
  private readonly hasHeader: boolean;
  private readonly padded: boolean;
  private readonly singleRow: boolean;
  private bytes = new Bytes();
  private start = 0;
  private at = 0;
  private end = 0;
  private first = false;

  constructor({ delimiter, quote, header, padded = false }: CsvSpec, { singleRow }: { singleRow: boolean }) {
    this.delimiter = delimiter.charCodeAt(0);
    this.quote = quote.charCodeAt(0);
    this.hasHeader = header;
    this.padded = padded;
    this.singleRow = singleRow;
  }

  open({ bytes, start, end }: Piece): void {
    this.bytes = bytes;
    this.start = start;
    this.at = skipByteOrderMark(bytes.buffer, start, end);
    this.end = end;
    this.first = true;
  }

  next(event: Piece): boolean {
    const { bytes, end, first } = this;
    this.first = false;
    if (first && this.hasHeader) {
      this.skipEmptyRows();
      event.headerStart = this.at;
      event.headerEnd = this.at = Math.min(this.findRowEnd() + 1, end);
    }
    this.skipEmptyRows();
    const start = this.at;
    if (start >= end) {
      if (!first || !(this.hasHeader || this.singleRow)) return false;
      event.set(bytes, this.start, end, NO_ROWS);
      event.headerEnd = event.headerStart;
      return true;
    }
    const rowEnd = this.singleRow ? end : this.findRowEnd();
    this.at = rowEnd + 1;
    event.set(bytes, start, withoutLineEnd(bytes.buffer, start, rowEnd));
    return true;
  }

  private skipEmptyRows(): void {
    const { buffer } = this.bytes;
    let at = this.at;
    for (; at < this.end && (buffer[at] === this.delimiter || isSpace(buffer[at])); at++) {
      if (buffer[at] === Char.LineFeed) this.at = at + 1;
    }
    if (at >= this.end) this.at = this.end;
  }

  /** The line feed that ends the row at `at`, or the message's end. */
  private findRowEnd(): number {
    const { bytes, end, quote, at: start } = this;
    let at = start;
    for (;;) {
      at = bytes.findEither(Char.LineFeed, quote, at, end);
      if (at === end || bytes.buffer[at] === Char.LineFeed) return at;
      let cellStart = at;
      if (this.padded) while (cellStart > start && bytes.buffer[cellStart - 1] === Char.Space) cellStart--;
      if (cellStart === start || bytes.buffer[cellStart - 1] === this.delimiter) {
        const closing = findClosingQuote(bytes, quote, at, end);
        // A quote that opens no proper cell spoils its own line only, and not the rows below it.
        if (closing === end || !this.endsCell(closing + 1))
          return bytes.findEither(Char.LineFeed, Char.LineFeed, at, end);
        at = closing;
      }
      at++;
    }
  }

  private endsCell(at: number): boolean {
    const byte = this.bytes.buffer[at];
    return at === this.end || byte === this.delimiter || byte === Char.LineFeed || byte === Char.Return;
  }
}

/** The quote that closes the one at `opening`, passing over doubled ones, or `end`. */
export function findClosingQuote(bytes: Bytes, quote: number, opening: number, end: number): number {
  let at = bytes.findEither(quote, quote, opening + 1, end);
  while (at + 1 < end && bytes.buffer[at + 1] === quote) at = bytes.findEither(quote, quote, at + 2, end);
  return at;
}

export function withoutLineEnd(buffer: Buffer, start: number, end: number): number {
  let at = end;
  while (at > start && (buffer[at - 1] === Char.Return || buffer[at - 1] === Char.LineFeed)) at--;
  return at;
}
