import type { WindowSpec } from '@weir/catalog';
import { quoteIdentifier, quoteTable, serverError, splitTableName } from '@weir/database';
import { WeirError } from '@weir/errors';
import { enclose, Reader, TextColumn, TextRow } from '@weir/user-sql';
import { EARLIEST_US, LATEST_US, microsecondsSql, Span, timeSql } from './span';

/** Results wait in memory between the query and the output table. */
export const MAX_PIECE_RESULTS = 500_000;

/** A minute, an hour and three days. */
const SEARCH_WIDTHS_US = [60e6, 3_600e6, 259_200e6];

/** The SQLSTATE class of unknown names and unfitting types. A selection named like the table gives the latter. */
const BAD_REFERENCE = '42';

/** The table's rows, each repeated for every window that holds it. */
export interface Assignment {
  /** A query with all the table's columns and `weir_window`, which tells a group's windows apart. */
  rows: string;
  /** Expressions of `weir_window`. */
  start: string;
  end: string;
  values?: unknown[];
  /** Set when `rows` has aggregated already: one row a window, with these columns and the definition in their terms. */
  aggregated?: Pick<WindowSpec, 'select' | 'having'> & { columns: string[] };
}

/** The SQL of one window definition, run on one snapshot. */
export class WindowQuery {
  /** The table's metric time. */
  readonly time: string;
  readonly groups: string[];
  private readonly alias: string;
  private readonly table: string;

  constructor(
    readonly reader: Reader,
    readonly spec: WindowSpec,
    metricTime: string,
    private readonly form: QueryForm,
  ) {
    this.time = quoteIdentifier(metricTime);
    this.groups = spec.groupBy.map(quoteIdentifier);
    this.alias = quoteIdentifier(splitTableName(spec.table).name);
    this.table = quoteTable(spec.table);
  }

  /** A text that is the same for the rows of one group. Where equal values can be spelt apart, their hashes stand in. */
  get groupKey(): string {
    const parts = this.spec.groupBy.map((name, index) =>
      this.form.respeltGroups.includes(name)
        ? `hash_array_extended(array[${this.groups[index]}], 1)`
        : this.groups[index],
    );
    return `row(${parts.join(', ')})::text`;
  }

  /** The rows of a span that pass `where`. */
  rowsSql(span: Span, columns = '*'): string {
    const filter = this.spec.where ? ` and ${enclose(this.spec.where)}` : '';
    return `select ${columns} from ${this.table} where ${this.within(span)}${filter}`;
  }

  async hasRows(span: Span): Promise<boolean> {
    return (await this.reader.query(`select 1 from ${this.table} where ${this.within(span)} limit 1`)).rows.length > 0;
  }

  /**
   * The time of the span's first row, or of the one `skipped` rows on. A B-tree finds it at once, but under a BRIN
   * index the query reads its whole span, so a long one is tried from its start in growing widths.
   */
  async rowTimeUs({ fromUs, toUs }: Span, skipped = 0): Promise<number | undefined> {
    const widthsUs = SEARCH_WIDTHS_US.filter((widthUs) => 4 * widthUs < toUs - fromUs);
    for (const widthUs of widthsUs) {
      const foundUs = await this.findTimeUs({ fromUs, toUs: fromUs + widthUs }, skipped, 'asc');
      if (foundUs !== undefined) return foundUs;
    }
    return this.findTimeUs({ fromUs, toUs }, skipped, 'asc');
  }

  async findTimeUs(span: Span, skipped: number, direction: 'asc' | 'desc'): Promise<number | undefined> {
    const { rows } = await this.reader.query(
      `select ${microsecondsSql('at::timestamptz')} from (
         select ${this.time} from ${this.table} where ${this.within(span)}
         order by 1 ${direction} offset ${skipped} limit 1
       ) found (at)`,
    );
    return rows.length > 0 ? Number(rows[0][0]) : undefined;
  }

  /** Where to end a piece of the span so that it holds about `rows` rows. Rows of one instant stay together. */
  async pieceEndUs(span: Span, rows: number): Promise<number> {
    return ((await this.rowTimeUs(span, rows)) ?? span.toUs - 1) + 1;
  }

  /** Gives `window_start`, `window_end`, the groups and the selections, in the order of their ends. */
  async aggregate(assignment: Assignment): Promise<TextRow[]> {
    const { rows } = await this.reader.query(this.resultSql(assignment, MAX_PIECE_RESULTS + 1), assignment.values);
    if (rows.length <= MAX_PIECE_RESULTS) return rows;
    throw new WeirError('window_failed', `One computation gave more than ${MAX_PIECE_RESULTS} rows`, {
      cure: 'Group by fewer or coarser columns, use a shorter window, or narrow it with `where` or `having`.',
    });
  }

  /** Has PostgreSQL check the definition, without reading a row. */
  async columns(): Promise<TextColumn[]> {
    const rows = this.rowsSql({ fromUs: 0, toUs: 0 }, `*, ${this.time}::timestamptz as weir_window`);
    return (await this.reader.query(this.resultSql({ rows, start: 'weir_window', end: 'weir_window' }, 0))).columns;
  }

  private resultSql({ rows, start, end, aggregated }: Assignment, limit: number): string {
    const { select, having } = aggregated ?? this.spec;
    const selections = select.map(({ name, sql }) => `${enclose(sql)} as ${quoteIdentifier(name)}`);
    return `select * from (
        select ${[`${start} as window_start`, `${end} as window_end`, ...this.groups, ...selections].join(', ')}
        from (${rows}) ${this.alias}
        group by ${['weir_window', ...this.groups, ...(aggregated?.columns ?? [])].join(', ')}
        ${having && !this.form.havingUsesNames ? `having ${enclose(having)}` : ''}
      ) results
      ${having && this.form.havingUsesNames ? `where ${enclose(having)}` : ''}
      order by ${['window_end', 'window_start', ...this.groups].join(', ')} limit ${limit}`;
  }

  private within({ fromUs, toUs }: Span): string {
    return `${this.time} >= ${timeSql(Math.max(fromUs, EARLIEST_US))} and ${this.time} < ${timeSql(
      Math.min(toUs, LATEST_US),
    )}`;
  }
}

export interface QueryForm {
  /** `having` speaks of the selections by name (`revenue > 100`), which SQL's own HAVING cannot. */
  havingUsesNames: boolean;
  /** The columns in which equal values can have different texts, as `1.0` and `1.00` do. */
  respeltGroups: string[];
}

export interface QueryShape extends QueryForm {
  columns: TextColumn[];
}

/** Looks through domains and arrays. A modifier fixes the spelling of `numeric` and `char`. */
const RESPELT_COLUMNS = `
  with recursive types (name, oid, modifier, collation_oid) as (
    select attname, atttypid, atttypmod, attcollation from pg_attribute where attrelid = to_regclass($1) and attnum > 0
    union all
    select name, greatest(typbasetype, typelem), greatest(modifier, typtypmod), collation_oid
    from types join pg_type using (oid) where typtype = 'd' or typcategory = 'A'
  )
  select distinct name from types join pg_type using (oid)
  where typname in ('float4', 'float8', 'interval', 'jsonb', 'numrange', 'citext')
    or typname in ('numeric', 'bpchar') and modifier < 0
    or collation_oid in (select oid from pg_collation where not collisdeterministic)`;

export async function describeQuery(reader: Reader, spec: WindowSpec, metricTime: string): Promise<QueryShape> {
  const { rows } = await reader.query(RESPELT_COLUMNS, [quoteTable(spec.table)]);
  const respeltGroups = rows.map(([name]) => name as string);
  const describe = async ({ havingUsesNames }: Pick<QueryForm, 'havingUsesNames'>): Promise<QueryShape> => {
    const form = { havingUsesNames, respeltGroups };
    return { ...form, columns: await new WindowQuery(reader, spec, metricTime, form).columns() };
  };
  try {
    return await describe({ havingUsesNames: false });
  } catch (error) {
    if (!spec.having || !serverError(error)?.code?.startsWith(BAD_REFERENCE)) throw error;
    return describe({ havingUsesNames: true }).catch(() => Promise.reject(error));
  }
}
