import { borrowBuffer } from '@weir/collections';
import { Bytes } from '@weir/fields';

/** Rows that share a column list, ready for `COPY ... FROM STDIN BINARY`. */
export interface RowChunk {
  kind: 'rows' | 'deletes';
  /** A `viaText` column holds text, which must be cast to the column's type. Deletes have only the key columns. */
  columns: { name: string; viaText: boolean }[];
  /** Columns that events feed but these lack, and whose default only PostgreSQL knows. An update resets them. */
  defaulted: string[];
  /** Columns whose values the change capture did not send. An update keeps them, like all other unlisted columns. */
  unavailable: string[];
  /** The header, the rows and the trailer. */
  copyData: Buffer;
  rowCount: number;
  /** For each row, which call of `encode` since the last `take` made it, counting from 0. */
  ordinals: Uint32Array;
  /** Where each row starts in `copyData`. */
  rowStarts: Uint32Array;
}

export type ChunkHeading = Pick<RowChunk, 'kind' | 'columns' | 'defaulted' | 'unavailable'>;

/** The signature, no flags and no extension. */
export const COPY_HEADER = Bytes.of(Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1'));
export const COPY_TRAILER = -1;

export class ChunkBuilder {
  readonly out: Bytes;
  rowCount = 0;
  private ordinals = new Uint32Array(8);
  private rowStarts = new Uint32Array(8);

  constructor(private readonly heading: ChunkHeading, expectedBytes: number) {
    this.out = new Bytes(borrowBuffer(expectedBytes));
    this.out.append(COPY_HEADER, 0, COPY_HEADER.length);
  }

  /** Accepts what was appended to `out` from `start` on as a row. */
  addRow(start: number, ordinal: number): void {
    if (this.rowCount === this.ordinals.length) {
      this.ordinals = enlarged(this.ordinals);
      this.rowStarts = enlarged(this.rowStarts);
    }
    this.ordinals[this.rowCount] = ordinal;
    this.rowStarts[this.rowCount++] = start;
  }

  finish(): RowChunk {
    const { out, rowCount } = this;
    // Spreading the heading would cost microseconds, and sparse updates make a chunk for nearly every row.
    const { kind, columns, defaulted, unavailable } = this.heading;
    out.appendInt16(COPY_TRAILER);
    return {
      kind,
      columns,
      defaulted,
      unavailable,
      copyData: out.buffer.subarray(0, out.length),
      rowCount,
      ordinals: this.ordinals.subarray(0, rowCount),
      rowStarts: this.rowStarts.subarray(0, rowCount),
    };
  }
}

function enlarged(numbers: Uint32Array): Uint32Array {
  const larger = new Uint32Array(numbers.length * 4);
  larger.set(numbers);
  return larger;
}
