import { Bytes } from '@weir/fields';
import { COPY_HEADER, COPY_TRAILER } from '@weir/rows';
import type { Column } from '../table/target';

export interface Layout {
  kind: 'rows' | 'deletes';
  /** The fields of each tuple. */
  columns: Column[];
  /** An update sets these to their defaults. It leaves alone whatever is in neither list. */
  defaulted: Column[];
}

/** Rows of one layout, ready for binary COPY. */
export interface Part extends Layout {
  /** The columns whose values change capture left out as unchanged. */
  unavailable?: string[];
  copyData: Buffer;
  rowCount: number;
  /** Each row's event, counted from the start of its slice. */
  ordinals: ArrayLike<number>;
  rowStarts: ArrayLike<number>;
}

export const NULL_LENGTH = -1;

/** Where the field that starts at `start`, with its length, ends. */
export const fieldEnd = (bytes: Bytes, start: number): number => start + 4 + Math.max(bytes.view.getInt32(start), 0);

const rowEnd = ({ rowCount, rowStarts, copyData }: Part, row: number): number =>
  row + 1 < rowCount ? rowStarts[row + 1] : copyData.length - 2;

/** Writes binary COPY data out of fields that are encoded already. */
export class TupleWriter {
  private readonly bytes: Bytes;
  private readonly ordinals: number[] = [];
  private readonly rowStarts: number[] = [];

  constructor(expectedBytes = 4096) {
    this.bytes = new Bytes(Buffer.allocUnsafe(expectedBytes));
    this.bytes.append(COPY_HEADER, 0, COPY_HEADER.length);
  }

  beginRow(ordinal: number, fieldCount: number): void {
    this.ordinals.push(ordinal);
    this.rowStarts.push(this.bytes.length);
    this.bytes.appendInt16(fieldCount);
  }

  integer(value: number): void {
    const start = this.bytes.extend(8);
    this.bytes.view.setInt32(start, 4);
    this.bytes.view.setInt32(start + 4, value);
  }

  null(): void {
    this.bytes.appendInt32(NULL_LENGTH);
  }

  field(source: Bytes, start: number): void {
    this.bytes.append(source, start, fieldEnd(source, start));
  }

  value(source: Bytes, start: number, length: number): void {
    this.bytes.appendInt32(length);
    this.bytes.append(source, start, start + length);
  }

  /** Copies all the fields of a row. `source` wraps the part's data. */
  fieldsOf(part: Part, source: Bytes, row: number): void {
    this.bytes.append(source, part.rowStarts[row] + 2, rowEnd(part, row));
  }

  finish(): Omit<Part, keyof Layout> {
    const { bytes, ordinals, rowStarts } = this;
    bytes.appendInt16(COPY_TRAILER);
    return { copyData: bytes.buffer.subarray(0, bytes.length), rowCount: ordinals.length, ordinals, rowStarts };
  }
}

/** The part with only these rows, in this order. */
export function pickRows(part: Part, rows: ArrayLike<number>): Part {
  const source = new Bytes(part.copyData);
  const ordinals = new Uint32Array(rows.length);
  const rowStarts = new Uint32Array(rows.length);
  let size = COPY_HEADER.length;
  for (let place = 0; place < rows.length; place++) {
    ordinals[place] = part.ordinals[rows[place]];
    rowStarts[place] = size;
    size += rowEnd(part, rows[place]) - part.rowStarts[rows[place]];
  }
  const out = new Bytes(Buffer.allocUnsafe(size + 2));
  out.append(COPY_HEADER, 0, COPY_HEADER.length);
  // Rows that were neighbours go in one copy.
  for (let first = 0, place = 0; place < rows.length; place++) {
    if (place + 1 < rows.length && rows[place + 1] === rows[place] + 1) continue;
    out.append(source, part.rowStarts[rows[first]], rowEnd(part, rows[place]));
    first = place + 1;
  }
  out.appendInt16(COPY_TRAILER);
  return { ...part, copyData: out.buffer, rowCount: rows.length, ordinals, rowStarts };
}

/** The parts with only the rows that `keep` accepts. */
export function filterParts(parts: Part[], keep: (ordinal: number) => boolean): Part[] {
  return parts.flatMap((part) => {
    const rows: number[] = [];
    for (let row = 0; row < part.rowCount; row++) if (keep(part.ordinals[row])) rows.push(row);
    return rows.length > 0 ? pickRows(part, rows) : [];
  });
}

export const hasExactly = (part: Layout, columns: Column[]): boolean =>
  part.columns.length === columns.length && part.columns.every((column, place) => column === columns[place]);

/** Every column that some part has a field for. */
export const columnsOf = (parts: Layout[]): Column[] =>
  [...new Set(parts.flatMap((part) => part.columns))].sort((left, right) => left.index - right.index);
