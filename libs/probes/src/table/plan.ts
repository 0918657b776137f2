import { Column, HISTOGRAM_BINS, isNumber, Pass } from '@weir/statistics';
import type { Aggregate } from './aggregates';
import { groupingSql, groupKeySql } from './columns';

/** The rows to read, and how they divide into cells. */
export interface Source {
  from: string;
  /** Tells slices apart; undefined when there is only one. */
  sliceSql?: string;
  groupBy: Column[];
}

/** Each result row is: its part, slice, group, row count, and a JSON array with the values of the part's aggregates. */
export interface Plan {
  sql: string;
  parts: Aggregate[][];
  scans: number;
}

/** Sorting these compares machine words, and beats hashing even when all values differ. For text it is the reverse. */
const SORTED_KINDS = ['integer', 'float', 'time', 'uuid'];

/**
 * Plans any number of aggregates into one statement of at most three scans: one over rows, one that counts the
 * different values of many columns at once, and one that also ranks them. PostgreSQL cannot split a scan with DISTINCT
 * or grouping sets between workers, but it runs the branches of a UNION ALL side by side.
 */
export function planScans(source: Source, aggregates: Aggregate[]): Plan {
  const ranked = new Set(aggregates.filter(({ sql }) => sql.ranks && !sql.counts).map(({ column }) => column));
  const passOf = ({ sql, column }: Aggregate): Pass => {
    if (sql.ranks && ranked.has(column)) return 'ranks';
    return sql.counts && !SORTED_KINDS.includes(column?.kind ?? '') ? 'counts' : 'rows';
  };
  const parts: Aggregate[][] = [];
  const branches: string[] = [];

  const overRows = aggregates.filter((aggregate) => passOf(aggregate) === 'rows');
  if (overRows.length > 0 || aggregates.length === 0) {
    branches.push(rowsBranch(source, overRows));
    parts.push(overRows);
  }
  for (const pass of ['counts', 'ranks'] as const) {
    const ofPass = aggregates.filter((aggregate) => passOf(aggregate) === pass);
    const columns = [...new Set(ofPass.map(({ column }) => column as Column))];
    if (columns.length === 0) continue;
    const byColumn = columns.map((column) => ofPass.filter((aggregate) => aggregate.column === column));
    branches.push(valuesBranch(source, pass, columns, byColumn, parts.length));
    parts.push(...byColumn);
  }
  return { sql: branches.join('\nunion all\n'), parts, scans: branches.length };
}

function rowsBranch({ from, sliceSql, groupBy }: Source, aggregates: Aggregate[]): string {
  const keys = [...(sliceSql ? [sliceSql] : []), ...groupBy.map(groupingSql)];
  // `group by ()` means the same as none, but is a grouping set, which PostgreSQL never computes in parallel.
  const grouping = keys.length > 0 ? `group by ${keys}` : '';
  return `select 0, ${sliceSql ?? 'null'}::text, ${groupKeySql(groupBy)}::text, count(*), ${jsonArray(
    aggregates,
    'rows',
  )}
    ${from} ${grouping}`;
}

/** One part for each column. Their aggregates are spelled alike, so PostgreSQL computes each once for all columns. */
function valuesBranch(source: Source, pass: Pass, columns: Column[], parts: Aggregate[][], firstPart: number): string {
  const keys = ['part', 'slice', ...source.groupBy.map((_, index) => `g${index}`)];
  const counts = countValues(source, columns);
  const values = parts.map((aggregates, index) => `when ${index} then ${jsonArray(aggregates, pass)}`);
  return `select part + ${firstPart}, slice::text, ${groupKeySql(source.groupBy, (_, index) => `g${index}`)}::text,
      sum(n)::bigint, case part ${values.join(' ')} end
    from (${pass === 'ranks' ? rankValues(counts, columns, keys) : counts}) frequencies group by ${keys}`;
}

/** A row for each value of each column: `part` says which column, and the other columns' `vN` are null. */
function countValues({ from, sliceSql, groupBy }: Source, columns: Column[]): string {
  const groups = groupBy.map(groupingSql);
  // A column that is also a group needs an expression of its own, or it would be in every grouping set.
  const values = columns.map((column) =>
    groupBy.includes(column) ? `coalesce(${column.sql}, ${column.sql})` : column.sql,
  );
  const outputs = [
    `case ${values.map((sql, index) => `when grouping(${sql}) = 0 then ${index}`).join(' ')} end as part`,
    `${sliceSql ?? 'null'} as slice`,
    ...groups.map((sql, index) => `${sql} as g${index}`),
    ...values.map((sql, index) => `${sql} as v${index}`),
    'count(*) as n',
  ];
  const keys = [...(sliceSql ? [sliceSql] : []), ...groups, `grouping sets (${values})`];
  return `select *, ${values.map((_, index) => `v${index} is not null`).join(' or ')} as present
    from (select ${outputs} ${from} group by ${keys}) counted`;
}

function rankValues(counts: string, columns: Column[], keys: string[]): string {
  const values = columns.map((_, index) => `v${index}`);
  // Through text, since the cast from a float keeps only 15 digits. NaN and Infinity belong in no bin.
  const numbers = values
    .filter((_, index) => isNumber(columns[index]))
    .map((value) => `case when ${value}::text !~ '[NI]' then ${value}::text::numeric end`);
  return `select *, coalesce(${values.map((value) => `to_jsonb(${value})`)}) as value,
      case when x < high then width_bucket(x, low, high, ${HISTOGRAM_BINS}) when x = low then 1
           when x = high then ${HISTOGRAM_BINS} end as bin
    from (
      select *, row_number() over (cell order by present desc, n desc, ${values}) as rank,
        min(x) over cell as low, max(x) over cell as high
      from (select *, coalesce(${[...numbers, 'null::numeric']}) as x from (${counts}) counts) numbered
      window cell as (partition by ${keys})) ranked`;
}

function jsonArray(aggregates: Aggregate[], pass: Pass): string {
  return `to_json(array[${aggregates.map(({ sql }) => `to_jsonb(${sql[pass]})::text`)}]::text[])::text`;
}
