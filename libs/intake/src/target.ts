import type { Envelope, TableSpec } from '@weir/catalog';
import type { Queryable } from '@weir/database';
import type { FileOptions } from '@weir/files';
import { ColumnPlan, planRows } from '@weir/rows';
import { describeTable } from '@weir/tables';

/** What a table tells about the files that are meant for it. */
export interface Target {
  header: Pick<FileOptions, 'fields' | 'needsKnownField'>;
  table: TableSpec;
  columns: ColumnPlan[];
}

export async function describeTarget(database: Queryable, table: TableSpec, envelope?: Envelope): Promise<Target> {
  const shape = await describeTable(database, table.name);
  const { columns } = planRows(table, shape, { format: { type: 'json', gzip: false } });
  const paths = columns.flatMap(({ name, from }) => {
    if (from === 'name') return [[name]];
    return from === 'unknown' ? [] : from.filter(({ root }) => root === '$').map(({ path }) => path);
  });
  const takesAnyField =
    envelope !== undefined ||
    paths.length === 0 ||
    table.unknownFields === 'add' ||
    typeof table.unknownFields === 'object' ||
    paths.some((path) => path.length === 0);
  return {
    table,
    columns,
    header: { fields: paths.flatMap((path) => path.slice(0, 1).map(String)), needsKnownField: !takesAnyField },
  };
}
