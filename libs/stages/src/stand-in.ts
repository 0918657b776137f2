import { randomUUID } from 'crypto';
import { setTimeout as sleep } from 'timers/promises';
import type { CatalogWatcher } from '@weir/catalog';
import type { Database, Session } from '@weir/database';
import { toWeirError } from '@weir/errors';
import {
  claimLeases,
  dispatchState,
  endFrozenBackends,
  expireLeases,
  leaseBatches,
  LeasedBatch,
  lockDispatch,
  lockOpenBlobs,
  RENEW_EVERY_MS,
  renewLeases,
  REPEATABLE_STEP,
  sealBatches,
} from '@weir/ledger';
import type { Clusters } from '@weir/reading';
import type { Settings } from '@weir/settings';
import { Logger } from '@weir/telemetry';
import { BatchLander } from './batch-lander';
import { chooseBatches } from './dispatch-policy';
import { planBatches, sealLimits } from './seal-policy';

/** No table takes the last slot, so two batches land at once: PostgreSQL works on one while the other is encoded. */
const STAND_IN_SLOTS = 3;
const ROUND_EVERY_MS = 50;

/**
 * Seals and dispatches one table's blobs as one more replica of those stages would, for a command that cannot count on
 * any service. While no storage engine offers slots, it lands them too.
 */
export class StandIn {
  private readonly worker = randomUUID();
  private readonly lander: BatchLander;
  private readonly landings = new Set<LeasedBatch>();
  private renewedAtMs = 0;

  constructor(
    private readonly table: string,
    private readonly database: Database,
    private readonly catalog: CatalogWatcher,
    private readonly clusters: Clusters,
    private readonly settings: Settings,
  ) {
    this.lander = new BatchLander(database, catalog, clusters, settings.registries, new Logger('cli', 'silent'));
  }

  /** Works until `stop`, and then finishes the batches in hand. A failed landing shows in `weir.holds`. */
  async run(stop: AbortSignal): Promise<void> {
    try {
      for (; !stop.aborted || this.landings.size > 0; await sleep(ROUND_EVERY_MS)) {
        try {
          await this.renew();
          if (!stop.aborted) await this.round();
        } catch (error) {
          // Each step can be repeated, as after the idle timeout. If the server is gone, the command's own work says so.
          if (toWeirError(error).code !== 'database_unreachable') throw error;
        }
      }
    } finally {
      await this.lander.close();
    }
  }

  private async round(): Promise<void> {
    const { slots, expiredLeases, tables } = await dispatchState(this.database);
    if (expiredLeases > 0) {
      await endFrozenBackends(this.database);
      await expireLeases(this.database);
    }
    const queue = tables.find(({ table }) => table === this.table);
    if (!queue?.length && (queue?.running ?? 0) < STAND_IN_SLOTS) await this.seal();
    const { leased, claimed } = await this.database.transaction(
      (session) => this.dispatch(session, slots === 0),
      REPEATABLE_STEP,
    );
    if (leased.length > claimed.length && this.settings.kafka)
      this.clusters.prompts.send('commands', { batches: leased });
    for (const batch of claimed) {
      this.landings.add(batch);
      void this.lander.attempt(batch).then(() => this.landings.delete(batch));
    }
  }

  /** Someone is waiting, so whatever is open is sealed as by `weir flush`. */
  private seal(): Promise<void> {
    const { table } = this;
    return this.database.transaction(async (session) => {
      const open = (await lockOpenBlobs(session, [table])).map((blob) => ({ ...blob, flush: true }));
      const batches = planBatches(open, sealLimits(this.catalog.current.tables.get(table), 0));
      await sealBatches(
        session,
        batches.map(({ reason, blobs }) => ({ table, reason, blobIds: blobs.map(({ id }) => id), traceparent: null })),
      );
    }, REPEATABLE_STEP);
  }

  private async dispatch(session: Session, alone: boolean): Promise<{ leased: string[]; claimed: LeasedBatch[] }> {
    await lockDispatch(session);
    const all = await dispatchState(session);
    const state = alone
      ? { ...all, slots: STAND_IN_SLOTS, tables: all.tables.filter(({ table }) => table === this.table) }
      : all;
    const choices = chooseBatches(state, this.catalog.current.tables).filter(({ table }) => table === this.table);
    const leased = await leaseBatches(
      session,
      choices.map(({ table, batch, restMs }) => ({ batchId: batch.id, table, restMs, traceparent: null })),
    );
    return { leased, claimed: alone ? await claimLeases(session, this.worker, STAND_IN_SLOTS, this.table) : [] };
  }

  private async renew(): Promise<void> {
    if (this.landings.size === 0 || Date.now() - this.renewedAtMs < RENEW_EVERY_MS) return;
    this.renewedAtMs = Date.now();
    // It offers no slots, as it lands no other table.
    await renewLeases(
      this.database,
      this.worker,
      0,
      [...this.landings].map(({ id }) => id),
    );
  }
}
