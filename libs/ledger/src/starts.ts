import type { Database, Queryable } from '@weir/database';
import { createPositions, NewPosition } from './positions';
import { fromMs, toMs } from './step';

/** One application of a connection's `start`. A change of its pattern, or a topic added to its list, brings another. */
export interface AppliedStart {
  connection: string;
  /** The source of its regular expression, or null for a list of topics. */
  pattern: string | null;
  /** The topics that it was applied to, whether or not their offsets could be found then. */
  topics: string[];
  latest: boolean;
  appliedAtMs: number;
}

/** The oldest comes first. */
export function appliedStarts(database: Queryable): Promise<AppliedStart[]> {
  return database.query<AppliedStart>(
    `select connection, pattern, topics, latest, ${toMs(
      'applied_at',
    )} as "appliedAtMs" from weir.starts order by applied_at`,
  );
}

/**
 * Stores a start with the positions that it gave. If the connection has more than `startsBefore` starts, another replica
 * came first, and nothing is stored: what has appeared since then must not be skipped by a second `latest`.
 */
export function recordStart(
  database: Database,
  { connection, pattern, topics, latest, appliedAtMs }: AppliedStart,
  startsBefore: number,
  positions: NewPosition[],
): Promise<void> {
  return database.transaction(
    async (session) => {
      await session.query(`select pg_advisory_xact_lock(hashtext('weir.starts'), hashtext($1))`, [connection]);
      const recorded = await session.query(
        `insert into weir.starts select $1, $2, $3, $4, ${fromMs('$5::float8')}
         where (select count(*) from weir.starts where connection = $1) = $6 returning true`,
        [connection, pattern, topics, latest, appliedAtMs, startsBefore],
      );
      if (recorded.length > 0) await createPositions(session, positions);
    },
    { settings: { idle_in_transaction_session_timeout: '5s' } },
  );
}
