import { Injectable } from '@nestjs/common';
import { CatalogWatcher } from '@weir/catalog';
import { Database } from '@weir/database';
import { Dispatch, dispatchState, expireLeases, leaseBatches, lockDispatch, REPEATABLE_STEP } from '@weir/ledger';
import { Clusters, Loops } from '@weir/service-kit';
import { Logger, recordSpan } from '@weir/telemetry';
import { Choice, chooseBatches, nextDueInMs } from '@weir/stages';
import { DispatchMetrics } from './dispatch.metrics';

const SWEEP_EVERY_MS = 1_000;
const LOCKED_RETRY_MS = 100;
/** Only the gauges need every table's queue. */
const MEASURE_EVERY_MS = 900;

/** Leases the storage engines' slots to sealed batches, and takes back the leases of engines that are gone. */
@Injectable()
export class DispatchService {
  private measuredAtMs = 0;
  private queueing = false;
  private newlySealed = false;

  constructor(
    private readonly database: Database,
    private readonly catalog: CatalogWatcher,
    private readonly clusters: Clusters,
    private readonly metrics: DispatchMetrics,
    private readonly logger: Logger,
    loops: Loops,
  ) {
    const loop = loops.every('dispatch', SWEEP_EVERY_MS, () => this.sweep());
    clusters.prompts.listen('batches', () => {
      this.newlySealed = true;
      loop.wake();
    });
    clusters.prompts.listen('results', () => loop.wake());
  }

  /**
   * Looking before taking the lock is wasted when there is surely something to do: after a batch was sealed, and while
   * batches queue for slots, when each prompt means a free one.
   */
  private async sweep(): Promise<number> {
    const { tables } = this.catalog.current;
    const measuring = Date.now() - this.measuredAtMs >= MEASURE_EVERY_MS;
    if (this.newlySealed || (this.queueing && !measuring)) {
      this.newlySealed = false;
      const dueInMs = await this.dispatch();
      if (!measuring) return dueInMs;
    }
    const state = await dispatchState(this.database, { shortlist: !measuring });
    if (measuring) {
      this.metrics.waiting(tables.keys(), state);
      this.measuredAtMs = Date.now();
    }
    this.queueing = false;
    if (state.expiredLeases > 0) await this.expire();
    if (chooseBatches(state, tables).length > 0) return this.dispatch();
    return state.expiredLeases > 0 ? LOCKED_RETRY_MS : nextDueInMs(state);
  }

  private async expire(): Promise<void> {
    for (const table of await expireLeases(this.database)) {
      this.metrics.leaseExpired();
      this.logger.warn('A lease expired, and its batch will be handed out again', { table });
    }
  }

  /** Chooses under the lock, since another replica may have acted meanwhile. Returns how soon to look again. */
  private async dispatch(): Promise<number> {
    // A new table's first batches can come before the next poll of the catalog, and would escape its rate limit.
    await this.catalog.refresh();
    const { state, choices, leased } = await this.database.transaction(async (session) => {
      await lockDispatch(session);
      const state = await dispatchState(session, { shortlist: true });
      const choices = chooseBatches(state, this.catalog.current.tables);
      return { state, choices, leased: await leaseBatches(session, choices.map(toDispatch)) };
    }, REPEATABLE_STEP);
    if (leased.length > 0) this.clusters.prompts.send('commands', { batches: leased });
    for (const { table, batch } of choices) if (leased.includes(batch.id)) this.metrics.dispatched(table, batch);
    this.queueing = state.tables.length > state.slots && state.expiredLeases === 0;
    if (leased.length < choices.length || state.expiredLeases > 0) return LOCKED_RETRY_MS;
    return Math.min(nextDueInMs(state), ...choices.map(({ restMs }) => restMs || Infinity));
  }
}

function toDispatch({ table, batch, restMs }: Choice): Dispatch {
  const traceparent = recordSpan('dispatch', {
    parent: batch.traceparent,
    startMs: Date.now() - batch.ageMs,
    attributes: {
      'weir.stage': 'ingestion_manager',
      'weir.table': table,
      'weir.batch': batch.id,
      'weir.attempt': batch.attempt + 1,
    },
  });
  return { batchId: batch.id, table, restMs, traceparent };
}
