import type { Database } from '@weir/database';

/** SQL for the bytes that weir.bodies takes on disk beyond what its waiting bodies explain. */
export const BODIES_WASTE = `pg_total_relation_size('weir.bodies') - 2 * (select coalesce(sum(body_bytes), 0) from weir.blobs)`;

const RECLAIM_ABOVE_BYTES = 1024 ** 3;
/** How much of the waiting bodies passes through this process at a time. */
const STEP_BYTES = 16 * 1024 ** 2;

const DUMPING = `exists (select from pg_stat_activity where datname = current_database() and application_name = 'pg_dump')`;

/**
 * Gives back the space of landed bodies, which vacuum cannot while any transaction holds an old snapshot. Weir reads
 * bodies only at `read committed`, but `pg_dump` takes its snapshot before its locks, and TRUNCATE would hide them from
 * it. So one that has begun is waited out, and for one that begins meanwhile the bodies are put back frozen.
 */
export async function reclaimBodies(database: Database, aboveBytes = RECLAIM_ABOVE_BYTES): Promise<boolean> {
  const [{ due }] = await database.query<{ due: boolean }>(`select ${BODIES_WASTE} > $1 as due`, [aboveBytes]);
  if (!due) return false;
  return database.transaction(
    async (session) => {
      await session.query('lock table weir.bodies in access exclusive mode');
      const [{ dumping }] = await session.query<{ dumping: boolean }>(`select ${DUMPING} as dumping`);
      if (dumping) return false;
      const steps = await session.query<{ step: number }>(`
        create temporary table waiting_bodies on commit drop as
          select *, sum(length(body)) over (order by blob_id) / ${STEP_BYTES} as step from weir.bodies;
        truncate weir.bodies;
        select distinct step from waiting_bodies`);
      for (const { step } of steps) {
        const bodies = await session.copyOut(
          `copy (select blob_id, body from waiting_bodies where step = ${step}) to stdout (format binary)`,
        );
        await session.copyIn('copy weir.bodies from stdin (format binary, freeze)', bodies);
      }
      return true;
    },
    { settings: { lock_timeout: '500ms', idle_in_transaction_session_timeout: '5s' } },
  );
}
