import { ByteMap, Bytes, Char, Fault, Field, FieldTable, Kind, looseName, Value } from '@weir/fields';
import { gatherObject, readJsonInto } from '@weir/json';
import type { Piece } from '../codec';
import type { CsvSpec } from '../types/csv';
import { findClosingQuote, withoutLineEnd } from './row-splitter';

const invalid = (message: string): Fault => ({ code: 'invalid_csv', message });
const BAD_QUOTE = -1;

/** Fills one table from CSV rows. Every cell is `Untyped`, so its column decides what it means. */
export class RowReader {
  private readonly delimiter: number;
  private readonly quote: number;
  private readonly nulls: ByteMap<boolean>;
  private readonly longestNull: number;
  private readonly cell = new Value();
  private header = new Bytes();
  private headerFault: Fault | undefined = undefined;
  /** By position. A cell without a name has no field. */
  private fields: (Field | undefined)[] = [];

  constructor(private readonly spec: CsvSpec, private readonly table: FieldTable) {
    this.delimiter = spec.delimiter.charCodeAt(0);
    this.quote = spec.quote.charCodeAt(0);
    this.nulls = new ByteMap(spec.nulls.map((text) => [text, true]));
    this.longestNull = Math.max(-1, ...spec.nulls.map((text) => Buffer.byteLength(text)));
    if (spec.columns) this.name(spec.columns);
  }

  read(row: Piece): Fault | undefined {
    const { table } = this;
    const { bytes, start, end } = row;
    table.beginEvent();
    if (!this.spec.columns) this.readHeader(row);
    if (this.headerFault) return this.headerFault;
    const { fields } = this;
    let count = 0;
    for (let at = start; at <= end; at++, count++) {
      const field = count < fields.length ? fields[count] : undefined;
      const value = field ? table.fillTopLevel(field) : this.cell;
      at = this.readCell(value, bytes, at, end);
      if (at === BAD_QUOTE) return invalid(`Cell ${count + 1} has a quote that is not closed at the cell's end.`);
      if (field && !field.isLeaf && value.kind === Kind.Untyped) this.readInside(field);
    }
    if (count !== fields.length) return invalid(`The row has ${count} cells, not ${fields.length}.`);
    if (table.root.wanted) gatherObject(table, table.root, fields, count);
    else table.fill(table.root).kind = Kind.Object;
    return undefined;
  }

  /** Returns the position of the delimiter after the cell, or `end`. */
  private readCell(value: Value, bytes: Bytes, from: number, end: number): number {
    const { delimiter } = this;
    let start = from;
    if (this.spec.padded) while (start < end && bytes.buffer[start] === Char.Space) start++;
    if (start < end && bytes.buffer[start] === this.quote) return this.readQuotedCell(value, bytes, start, end);
    const cellEnd = bytes.findEither(delimiter, delimiter, start, end);
    const isNull = cellEnd - start <= this.longestNull && this.nulls.get(bytes, start, cellEnd);
    value.setRange(isNull ? Kind.Null : Kind.Untyped, bytes, start, cellEnd, false);
    return cellEnd;
  }

  private readQuotedCell(value: Value, bytes: Bytes, opening: number, end: number): number {
    const { quote } = this;
    const { scratch } = this.table;
    const closing = findClosingQuote(bytes, quote, opening, end);
    if (closing === end || (closing + 1 < end && bytes.buffer[closing + 1] !== this.delimiter)) return BAD_QUOTE;
    if (bytes.findEither(quote, quote, opening + 1, end) === closing) {
      value.setRange(Kind.Untyped, bytes, opening + 1, closing, false);
      return closing + 1;
    }
    const start = scratch.length;
    for (let at = opening + 1; at < closing; ) {
      const doubled = bytes.findEither(quote, quote, at, closing);
      scratch.append(bytes, at, Math.min(doubled + 1, closing));
      at = doubled + 2;
    }
    value.setRange(Kind.Untyped, scratch, start, scratch.length, false);
    return closing + 1;
  }

  /** A path can go on into a cell that holds JSON. */
  private readInside(field: Field): void {
    const { bytes, start, end } = field.value;
    if (readJsonInto(this.table, field, bytes, start, end)) field.forgetInside();
    field.value.setRange(Kind.Untyped, bytes, start, end, false);
  }

  private readHeader({ bytes, headerStart, headerEnd }: Piece): void {
    if (headerEnd - headerStart === this.header.length && bytes.matches(headerStart, this.header)) return;
    this.header = Bytes.of(bytes.buffer.subarray(headerStart, headerEnd));
    const end = withoutLineEnd(bytes.buffer, headerStart, headerEnd);
    const names: string[] = [];
    for (let at = headerStart; at <= end; at++) {
      at = this.readCell(this.cell, bytes, at, end);
      if (at === BAD_QUOTE) {
        this.headerFault = invalid('The header has a quote that is not closed.');
        return;
      }
      names.push(this.cell.decode().trim());
    }
    this.name(names);
    const [otherDelimiter] = (names.length === 1 && /[,;\t|]/.exec(this.header.buffer.toString())) || [];
    if (otherDelimiter && otherDelimiter !== this.spec.delimiter && !this.fields[0]?.used) {
      this.headerFault = invalid(`The header is separated by ${JSON.stringify(otherDelimiter)}: set \`delimiter\`.`);
    }
  }

  /** Headers are typed by people, so here a path too matches whatever the letter case. */
  private name(names: string[]): void {
    const { members } = this.table;
    const distinct = new Set<string>();
    const repeated = names.find((name) => name !== '' && distinct.size === distinct.add(name).size);
    this.headerFault = repeated ? invalid(`Two columns are called ${JSON.stringify(repeated)}.`) : undefined;
    const unmatched = members.used().filter(({ name }) => !distinct.has(name));
    const byLooseName = new Map(unmatched.map((field) => [looseName(field.name), field]));
    this.fields = names.map((name) => {
      const field = name === '' ? undefined : members.named(name);
      return field && !field.used ? byLooseName.get(looseName(name)) ?? field : field;
    });
  }
}
