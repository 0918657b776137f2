import type { TableSpec } from '@weir/catalog';
import { quoteIdentifier, quoteTable } from '@weir/database';
import { WeirError } from '@weir/errors';
import type { ColumnShape, TableShape } from '@weir/tables';

/** A column that events can feed. */
export interface Column {
  name: string;
  /** Its place in `Target.columns`. */
  index: number;
  sqlName: string;
  shape: ColumnShape;
  /** Its values travel as text, which binary COPY cannot take for it. */
  viaText: boolean;
  /** The catalog lets it lose the end of a value. */
  rounds: boolean;
}

/** A table, as one plan feeds it. */
export class Target {
  readonly sqlName: string;
  readonly columns: Column[];
  readonly key: Column[];
  readonly version?: Column;
  private readonly byName: Map<string, Column>;

  constructor(
    readonly spec: TableSpec,
    readonly shape: TableShape,
    planned: readonly { name: string; viaText: boolean }[],
  ) {
    this.sqlName = quoteTable(spec.name);
    const shapes = new Map(shape.columns.map((column) => [column.name, column]));
    this.columns = planned.map(({ name, viaText }, index) => ({
      name,
      index,
      sqlName: quoteIdentifier(name),
      shape: shapes.get(name) as ColumnShape,
      viaText,
      rounds: spec.columns.some((column) => column.name === name && column.round),
    }));
    this.byName = new Map(this.columns.map((column) => [column.name, column]));
    this.key = spec.key.map((name) => this.column(name));
    this.version = spec.version === undefined ? undefined : this.column(spec.version);
  }

  find(name: string): Column | undefined {
    return this.byName.get(name);
  }

  column(name: string): Column {
    const column = this.find(name);
    if (column) return column;
    throw new WeirError(
      'mapping_invalid',
      `Events cannot feed column ${name} of ${this.spec.name}, which its key or version names`,
    );
  }

  /** An update keeps the key as it was first spelt, and PostgreSQL forbids it to set a GENERATED ALWAYS identity. */
  isUpdatable(column: Column): boolean {
    return !this.key.includes(column) && column.shape.identity !== 'always';
  }
}

export const hasDefault = (column: ColumnShape): boolean =>
  column.default !== null || column.identity !== null || column.generated;

export const hasSequence = (column: ColumnShape): boolean =>
  column.identity !== null || (column.default?.includes('nextval(') ?? false);

export const sqlNames = (columns: readonly Column[]): string => columns.map((column) => column.sqlName).join(', ');
