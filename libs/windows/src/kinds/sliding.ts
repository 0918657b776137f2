import { WeirError } from '@weir/errors';
import type { Assignment, WindowQuery } from '../query';
import { EARLIEST_US, intervalSql, microsecondsSql, Span, timeSql } from '../span';
import { Piece, WindowKind } from './kind';
import { combine, inputOf, movingColumn, MovingForm, movingForm } from './moving-aggregates';

/** Each is two windows, and each of those may have to be aggregated over all its rows. */
const PIECE_EVENTS = 2_000;
/** Of one window, where each is aggregated anew: an event then costs twice as many steps as its window has rows. */
const MAX_ROWS_READ_ANEW = 5_000;

/** A window `(end - size, end]` for each instant at which a row of the group enters or leaves. */
export class SlidingWindows extends WindowKind {
  constructor(query: WindowQuery, private readonly sizeUs: number) {
    super(query);
  }

  touchedBy({ fromUs, toUs }: Span): Span {
    return { fromUs, toUs: toUs + this.sizeUs };
  }

  async dueUs(frontierUs: number): Promise<number> {
    const entersUs = await this.query.rowTimeUs({ fromUs: frontierUs, toUs: Infinity });
    const oldestUs = await this.query.rowTimeUs({ fromUs: frontierUs - this.sizeUs, toUs: frontierUs });
    return Math.min(entersUs ?? Infinity, (oldestUs ?? Infinity) + this.sizeUs);
  }

  async compute({ fromUs, toUs }: Span): Promise<Piece> {
    const { query, sizeUs } = this;
    const enteredUs = await query.pieceEndUs({ fromUs, toUs }, PIECE_EVENTS);
    const leftUs = await query.pieceEndUs({ fromUs: fromUs - sizeUs, toUs: enteredUs - sizeUs }, PIECE_EVENTS);
    const piece = { fromUs, toUs: leftUs + sizeUs };
    const start = `weir_window - ${intervalSql(sizeUs)}`;
    const form = movingForm(query.spec);
    if (!form) await this.checkDensity(piece);
    const assignment = form ? this.moving(piece, form) : { rows: this.assignedSql(piece) };
    return { ...piece, rows: await query.aggregate({ ...assignment, start, end: 'weir_window' }) };
  }

  private async checkDensity({ fromUs, toUs }: Span): Promise<void> {
    const { query, sizeUs } = this;
    const time = `${query.time}::timestamptz`;
    const partition = query.groups.length > 0 ? `partition by ${query.groups.join(', ')}` : '';
    const held = `count(*) over (${partition} order by ${time} range ${intervalSql(sizeUs - 1)} preceding)`;
    const { rows } = await query.reader.query(
      `select max(held) from (${query.rowsSql({ fromUs: fromUs - sizeUs, toUs }, held)}) windows (held)`,
    );
    const most = Number(rows[0][0]);
    if (most <= MAX_ROWS_READ_ANEW) return;
    const message = `A sliding window holds ${most} rows of one group, and its aggregates allow ${MAX_ROWS_READ_ANEW}`;
    throw new WeirError('window_failed', message, {
      cure: 'Use `hopping`, a shorter window or finer groups, or only count, sum, avg, min and max of plain expressions.',
    });
  }

  /**
   * Time is cut into cells of one size, so a window is the head of its end's cell and the tail of the cell before. Running
   * aggregates in both directions give every head and tail. PostgreSQL's moving frames would start afresh at each row
   * for `min`, `max` and floats, which it cannot subtract.
   */
  private moving({ fromUs, toUs }: Span, form: MovingForm): Pick<Assignment, 'rows' | 'aggregated'> {
    const { query, sizeUs } = this;
    const { groups } = query;
    const size = intervalSql(sizeUs);
    const columns = form.aggregates.map((_, index) => movingColumn(index));
    const read = [
      ...groups,
      `${query.time}::timestamptz as weir_time`,
      'null::timestamptz as weir_window',
      '1 as weir_row',
      ...form.aggregates.map((aggregate, index) => `${inputOf(aggregate)} as ${columns[index]}`),
    ];
    const parts = new Map<string, string>();
    const partOf = (running: string): string => {
      if (!parts.has(running)) parts.set(running, `weir_part_${parts.size}`);
      return parts.get(running) as string;
    };
    const combined = form.aggregates.map(
      ({ name }, index) => `${combine(name, (part) => partOf(`${part}(${columns[index]})`))} as ${columns[index]}`,
    );
    const rowCount = combine('count', () => partOf('count(weir_row)'));
    const running = [...parts].map(
      ([sql, name]) => `case when weir_time = weir_window then ${sql} over head else ${sql} over tail end as ${name}`,
    );
    const cell = [...groups, `(${microsecondsSql('weir_time')} - (${EARLIEST_US})) / ${sizeUs}`];
    // At one instant, rows come before the edges that read the aggregates. The values fix the order of adding floats.
    const order = ['weir_time', 'weir_row', ...columns];
    const rows = `with weir_rows as materialized (${query.rowsSql({ fromUs: fromUs - sizeUs, toUs }, read.join(', '))}),
      weir_ends as (
        select distinct ${[...groups, 'weir_end']}
        from weir_rows, lateral (values (weir_time), (weir_time + ${size})) edge (weir_end)
        where weir_end >= ${timeSql(fromUs)} and weir_end < ${timeSql(toUs)}
      )
      select ${[...groups, 'weir_window', ...combined]} from (
        select ${[...groups, 'weir_time', 'weir_window', ...running]}
        from (
          table weir_rows
          union all
          select ${[...groups, 'weir_edge', 'weir_end', 'null', ...columns.map(() => 'null')]}
          from weir_ends, lateral (values (weir_end), (weir_end - ${size})) edges (weir_edge)
        ) both_kinds
        window head as (partition by ${cell} order by ${order} rows unbounded preceding),
          tail as (partition by ${cell} order by ${order.map((key) => `${key} desc`)} rows unbounded preceding)
      ) parts
      where weir_window is not null group by ${[...groups, 'weir_window']} having ${rowCount} > 0`;
    return { rows, aggregated: { ...form, columns } };
  }

  /**
   * For any aggregate. A row meets the ends that follow it within one size. Time is cut into cells of that size, so that this is a hash
   * join with the row's own cell and the next, rather than a comparison of every row with every end.
   */
  private assignedSql({ fromUs, toUs }: Span): string {
    const { query, sizeUs } = this;
    const size = intervalSql(sizeUs);
    const cell = (time: string): string => `(${microsecondsSql(time)} - (${fromUs - sizeUs})) / ${sizeUs}`;
    const columns = `*, ${query.time}::timestamptz as weir_time,
      dense_rank() over (${query.groups.length > 0 ? `order by ${query.groups.join(', ')}` : ''}) as weir_group`;
    return `with weir_rows as materialized (
        select *, ${cell('weir_time')} as weir_cell from (${query.rowsSql(
      { fromUs: fromUs - sizeUs, toUs },
      columns,
    )}) timed
      ), weir_ends as materialized (
        select distinct weir_group, edge.at, ${cell('edge.at')} - cells.back as cell
        from weir_rows, lateral (values (weir_time), (weir_time + ${size})) edge (at), (values (0), (1)) cells (back)
        where edge.at >= ${timeSql(fromUs)} and edge.at < ${timeSql(toUs)}
      )
      select r.*, e.at as weir_window
      from weir_rows r join weir_ends e on e.weir_group = r.weir_group and e.cell = r.weir_cell
      where r.weir_time <= e.at and e.at < r.weir_time + ${size}`;
  }
}
