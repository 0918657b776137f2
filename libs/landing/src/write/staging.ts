import { sum } from '@weir/collections';
import { quoteIdentifier, quoteLiteral, Session } from '@weir/database';
import type { Bytes } from '@weir/fields';
import { createHash } from 'crypto';
import { hasExactly, Part, TupleWriter } from '../rows/part';
import { NO_FIELD, PartReader } from '../rows/row-index';
import type { Column, Target } from '../table/target';

/** A `tid`: a page and a line in it. */
export const ADDRESS_BYTES = 6;

/** The fields that come before the columns, with some room to spare. */
const ROW_OVERHEAD_BYTES = 48;

const QUALIFIED_TYPE = /^("(?:[^"]|"")*"|[^."]+)\.(.*)$/s;

/** With no modifier and no domain: an explicit cast to `bit(3)` would cut a value that assignment refuses. */
export function baseType({ shape }: Column): string {
  const [, schema, name] = QUALIFIED_TYPE.exec(shape.baseType) ?? ['', 'pg_catalog', shape.baseType];
  return `${schema}.${quoteIdentifier(name)}`;
}

/** An enum's binary form is its label. Staged as text, a bad label fails its own row and not the whole load. */
export const isStagedAsText = (column: Column): boolean => column.viaText || column.shape.isEnum;

/**
 * Whether the column's modifier can alter a value with no error. `interval(0)`, `interval day` and `timetz(0)` round
 * when they are assigned, and `bit(3)` cuts or pads when a key is cast for comparing.
 */
function mayAlter({ shape, rounds }: Column): boolean {
  const { baseType: type, typmod } = shape.element ?? shape;
  return typmod >= 0 && (['bit', 'varbit'].includes(type) || (!rounds && ['interval', 'timetz'].includes(type)));
}

/** The column's value in the staged row `s`, to be assigned to the column. */
export function stagedValue(column: Column): string {
  if (!isStagedAsText(column)) return `s.c${column.index}`;
  const value = `s.c${column.index}::${baseType(column)}`;
  if (!mayAlter(column)) return value;
  const { typeName } = column.shape;
  return `(case when ${value}::text <> ${value}::${typeName}::text
    then weir.refuse_value(${value}, ${quoteLiteral(typeName)}) else ${value} end)`;
}

/** The same as the column would hold it, to be compared. */
export const comparedValue = (column: Column, collation?: string | null): string =>
  `(${stagedValue(column)}::${column.shape.typeName}${collation ? ` collate ${collation}` : ''})`;

/**
 * A temporary table from which statements read rows: `load`, `part`, `ordinal`, `address`, and `cN` for each column.
 *
 * It is named after its columns and emptied by the commit, so each server connection creates it once, whichever
 * client PgBouncer lends that connection to. A table made and dropped for each batch would bloat the catalog.
 */
export class Staging {
  readonly sqlName: string;
  private readonly definition: string;
  private loads = 0;

  constructor(private readonly session: Session, private readonly target: Target) {
    const columns = target.columns.map(
      (column) => `c${column.index} ${isStagedAsText(column) ? 'text' : baseType(column)}`,
    );
    this.definition = ['load int4', 'part int4', 'ordinal int4', 'address tid', ...columns].join(', ');
    this.sqlName = `pg_temp.weir_staging_${createHash('sha256').update(this.definition).digest('hex').slice(0, 16)}`;
  }

  /** Makes it exist and be empty. Call outside any savepoint, where all but a transaction's first TRUNCATE leave the catalog untouched. */
  async reset(): Promise<void> {
    // Statistics know nothing of rows that this transaction wrote, and would have a "small" table scanned for each
    // staged row. The staging table is scanned all the same, at a notional cost that would set off the JIT compiler.
    await this.session.execute(`
      set local enable_seqscan = off; set local jit = off;
      create temporary table if not exists ${this.sqlName} (${this.definition}) on commit delete rows;
      do $$ begin if pg_relation_size('${this.sqlName}') > 0 then truncate ${this.sqlName}; end if; end $$`);
  }

  /** Stages the given columns of the parts, null where a part lacks one, and returns the number of this load. */
  async load(parts: Part[], columns: Column[], addresses?: Bytes): Promise<number> {
    const { load, statement, rows } = this.prepareLoad(parts, columns, addresses);
    await this.session.copyIn(statement, rows.copyData);
    return load;
  }

  /** Stages the part as it is, with no `load`, `part` or `ordinal`. It must be the only load since `reset`. */
  async loadAlone({ columns, copyData }: Part): Promise<void> {
    const names = columns.map(({ index }) => `c${index}`).join(', ');
    await this.session.copyIn(`copy ${this.sqlName} (${names}) from stdin (format binary)`, copyData);
  }

  /** For a caller that sends the rows in pieces. */
  prepareLoad(parts: Part[], columns: Column[], addresses?: Bytes): { load: number; statement: string; rows: Part } {
    const load = ++this.loads;
    const names = [
      'load',
      'part',
      'ordinal',
      ...(addresses ? ['address'] : []),
      ...columns.map(({ index }) => `c${index}`),
    ];
    const share = columns.length / this.target.columns.length;
    const writer = new TupleWriter(
      Math.ceil(sum(parts, (part) => part.copyData.length * share + part.rowCount * ROW_OVERHEAD_BYTES)),
    );
    parts.forEach((part, number) => {
      const reader = new PartReader(part, this.target.columns.length, columns);
      const whole = hasExactly(part, columns);
      for (let row = 0; row < part.rowCount; row++) {
        const ordinal = part.ordinals[row];
        writer.beginRow(ordinal, names.length);
        writer.integer(load);
        writer.integer(number);
        writer.integer(ordinal);
        if (addresses) writer.value(addresses, ordinal * ADDRESS_BYTES, ADDRESS_BYTES);
        if (whole) writer.fieldsOf(part, reader.bytes, row);
        else writeColumns(writer, reader.read(row), columns);
      }
    });
    const statement = `copy ${this.sqlName} (${names.join(', ')}) from stdin (format binary)`;
    return { load, statement, rows: { kind: 'rows', columns: [], defaulted: [], ...writer.finish() } };
  }
}

function writeColumns(writer: TupleWriter, { bytes, starts }: PartReader, columns: Column[]): void {
  for (const { index } of columns) {
    if (starts[index] === NO_FIELD) writer.null();
    else writer.field(bytes, starts[index]);
  }
}
