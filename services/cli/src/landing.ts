import { setTimeout as sleep } from 'timers/promises';
import type { CatalogWatcher } from '@weir/catalog';
import type { Context } from '@weir/cli-kit';
import type { Queryable } from '@weir/database';
import { ErrorCode, WeirError } from '@weir/errors';
import { Clusters } from '@weir/reading';
import { tuneV8 } from '@weir/settings';
import { StandIn } from '@weir/stages';

const LOOK_EVERY_MS = 50;
/** Long enough for a lock or a restart to pass. */
const FAILING_FOR = `interval '15 seconds'`;
/** A fault from before this run may have been cured since. By now the batch has had another try. */
const RETRIED_WITHIN_MS = 10_000;

/** Keeps some tables landing during `work`, whether or not any service runs. */
export async function withLanding<Result>(
  { database, settings }: Context,
  catalog: CatalogWatcher,
  tables: string[],
  work: () => Promise<Result>,
): Promise<Result> {
  tuneV8();
  const clusters = new Clusters(settings);
  const stopping = new AbortController();
  const landing = Promise.all(
    tables.map((table) => new StandIn(table, database, catalog, clusters, settings).run(stopping.signal)),
  );
  try {
    const working = work();
    return await Promise.race([landing.then(() => working), working]);
  } finally {
    stopping.abort();
    await landing.finally(() => clusters.close());
  }
}

/** Waits a moment for the table to land more, or throws if it stands still for a cause that waiting will not cure. */
export async function waitForTable(database: Queryable, table: string, waitingSinceMs: number): Promise<void> {
  const [hold] = await database.query<{ code: ErrorCode; message: string; cure: string }>(
    `select code, message, cure from weir.holds
     where table_name = $1 and stage in ('operator', 'storage_engine') and code <> 'parent_row_awaited'
       and (needs_command or $2 and since < now() - ${FAILING_FOR})`,
    [table, Date.now() - waitingSinceMs > RETRIED_WITHIN_MS],
  );
  if (!hold) return sleep(LOOK_EVERY_MS);
  throw new WeirError(hold.code, `${table} stands still: ${hold.message}`, {
    cure: `${hold.cure}\nThen run the same command again. What it has read so far is safe, and lands once.`,
  });
}
