import { isDeepStrictEqual } from 'util';
import type { WindowQuery } from '../query';
import { EARLIEST_US, isoTime, microsecondsSql, Span } from '../span';
import type { Checkpoints } from './checkpoints';
import { Correction, Piece, PIECE_ROWS, WindowKind } from './kind';
import { endUs, lastInstantUs, Session, Sessionizer, SessionRule } from './sessionizer';

/** Every row's time passes through this process, and every row can be a session. */
const SWEEP_ROWS = PIECE_ROWS / 5;

interface Sweep {
  piece: Piece;
  /** Before the piece's end while the sweep is still on its way from a checkpoint to the span. */
  reachedUs: number;
  /** Set if the sweep ended at an older checkpoint and found the same sessions open: the earliest start among them. */
  agreesFromUs?: number;
}

/**
 * Where `max` cuts an unbroken run of rows depends on where the run began, which may be years back. So boundaries are
 * found by a sweep in order of time that resumes from checkpoints, and PostgreSQL aggregates the sessions that ended.
 */
export class SessionWindows extends WindowKind {
  private readonly group: string;

  constructor(query: WindowQuery, private readonly rule: SessionRule, private readonly checkpoints: Checkpoints) {
    super(query);
    this.group = query.groupKey;
  }

  /** How far the change reaches is known only once `correct` gets there. */
  touchedBy(rows: Span): Span {
    return rows;
  }

  async dueUs(frontierUs: number): Promise<number> {
    const open = (await this.checkpoints.latestAtOrBefore(frontierUs))?.sessions ?? [];
    const rowUs = (await this.query.rowTimeUs({ fromUs: frontierUs, toUs: Infinity })) ?? Infinity;
    const next = lastInstantUs(this.rule, { startUs: rowUs, lastUs: rowUs });
    return open.reduce((dueUs, session) => Math.min(dueUs, lastInstantUs(this.rule, session)), next);
  }

  async compute(span: Span): Promise<Piece> {
    return (await this.sweep(span)).piece;
  }

  /** Goes on until the open sessions are those that were open before the change, and none holds a changed row. */
  override async correct(changed: Span, frontierUs: number): Promise<Correction> {
    const { piece, reachedUs, agreesFromUs = -Infinity } = await this.sweep({ ...changed, toUs: frontierUs });
    const settled = reachedUs >= frontierUs || agreesFromUs >= changed.toUs;
    return { piece, rest: settled ? undefined : { fromUs: piece.toUs, toUs: changed.toUs } };
  }

  private async sweep({ fromUs, toUs }: Span): Promise<Sweep> {
    const { query, checkpoints, rule } = this;
    const previous = await checkpoints.latestAtOrBefore(fromUs);
    const following = await checkpoints.firstAfter(fromUs);
    const ahead = { fromUs: previous?.atUs ?? EARLIEST_US, toUs: Math.min(toUs, following?.atUs ?? Infinity) };
    const reachedUs = await query.pieceEndUs(ahead, SWEEP_ROWS);

    const sessionizer = new Sessionizer(rule, previous?.sessions ?? []);
    const columns = `${this.group}, ${microsecondsSql(`${query.time}::timestamptz`)}`;
    const times = `${query.rowsSql({ fromUs: ahead.fromUs, toUs: reachedUs }, columns)} order by 2`;
    let rowsSince = 0;
    for await (const { rows } of query.reader.stream(times, [], 10_000)) {
      for (const [group, timeUs] of rows) sessionizer.add(group as string, Number(timeUs));
      rowsSince += rows.length;
    }
    const { ended, open } = sessionizer.finish(reachedUs);
    await checkpoints.save({ atUs: reachedUs, rowsSince, sessions: open }, previous);

    const rows = await this.aggregate(ended.filter((session) => lastInstantUs(rule, session) >= fromUs));
    const agrees = following?.atUs === reachedUs && isDeepStrictEqual(following.sessions, open);
    return {
      piece: { fromUs, toUs: Math.max(fromUs, reachedUs), rows },
      reachedUs,
      agreesFromUs: agrees ? open.reduce((least, { startUs }) => Math.min(least, startUs), reachedUs) : undefined,
    };
  }

  /** Numbers the sessions, and gives each group the starts of its own, among which a row finds its place by bisection. */
  private async aggregate(sessions: Session[]): Promise<Piece['rows']> {
    if (sessions.length === 0) return [];
    const { query } = this;
    const span = {
      fromUs: sessions.reduce((least, { startUs }) => Math.min(least, startUs), Infinity),
      toUs: sessions.reduce((most, { lastUs }) => Math.max(most, lastUs), -Infinity) + 1,
    };
    const columns = `*, ${query.time}::timestamptz as weir_time, ${this.group} as weir_group`;
    const place = 'width_bucket(r.weir_time, g.starts)';
    return query.aggregate({
      rows: `with weir_groups as materialized (
          select key, array_agg(start order by start) as starts, array_agg(last order by start) as lasts,
            array_agg(number::integer order by start) as numbers
          from unnest($1::text[], $2::timestamptz[], $3::timestamptz[]) with ordinality s (key, start, last, number)
          group by key
        )
        select r.*, g.numbers[${place}] as weir_window
        from (${query.rowsSql(span, columns)}) r join weir_groups g on g.key = r.weir_group
        where r.weir_time <= g.lasts[${place}]`,
      start: '($2::timestamptz[])[weir_window]',
      end: '($4::timestamptz[])[weir_window]',
      values: [
        sessions.map(({ group }) => group),
        sessions.map(({ startUs }) => isoTime(startUs)),
        sessions.map(({ lastUs }) => isoTime(lastUs)),
        sessions.map((session) => isoTime(endUs(this.rule, session))),
      ],
    });
  }
}
