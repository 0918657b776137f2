import { createHash } from 'crypto';
import { setTimeout as sleep } from 'timers/promises';
import { ConnectionSpec, DEFAULT_EVENT_TIME, FormatSpec } from '@weir/catalog';
import { ErrorCode, WeirError } from '@weir/errors';
import { ClockState, EventClock } from '@weir/event-time';
import { Intake, loadFile, ReadOptions, wasLoaded } from '@weir/intake';
import { PartitionId, toMs } from '@weir/ledger';
import { readRun, RecordCursor, Run, summarizeRun } from '@weir/records';
import { dropFrom, Sorted, tablesOf } from '@weir/sorting';
import type { Stores } from '@weir/stores';
import { addressOf, splitNotices } from './parse';

export interface NoticeParts {
  intake: Intake;
  stores: Stores;
}

/** After this long no further message is begun, so that the position moves and a pause is heard. */
const TURN_MS = 1_000;
const FULL_RETRY_MS = 250;

/** What trying again cannot cure. Any other fault leaves the notice in Kafka. */
const HOPELESS = new Set<ErrorCode>([
  'notice_invalid',
  'notice_outside_store',
  'object_missing',
  'file_unreadable',
  'spelling_ambiguous',
]);

/**
 * Takes the place of a `Sorter` for a partition of notices. It stages each file's events itself, durably, before the
 * position passes the notice. If the notice is then read again, `weir.loads` says what is left to take.
 */
export class NoticeSorter {
  private readonly clock: EventClock;
  private readonly table: string;

  constructor(
    private readonly parts: NoticeParts,
    private readonly connection: ConnectionSpec,
    private readonly id: PartitionId,
    clock?: ClockState,
  ) {
    this.clock = new EventClock(DEFAULT_EVENT_TIME, clock);
    [this.table] = tablesOf(connection);
  }

  async sort(run: Run, nowMs = Date.now()): Promise<Sorted> {
    const { minTimestampMs, maxTimestampMs, records } = await summarizeRun(run);
    const shares: Pick<Sorted, 'drops' | 'skipped'> = { drops: [], skipped: [] };
    this.clock.setWallClock(nowMs);
    const toOffset = await this.takeRun(run, shares);
    return {
      ...shares,
      toOffset,
      blobs: [],
      timeCounts: new Map(),
      clock: this.clock.state,
      changedKeyClocks: new Map(),
      watermarkUs: this.clock.watermarkUs,
      lastEventUs: this.clock.lastEventUs,
      minArrivalMs: records > 0 ? minTimestampMs : null,
      maxArrivalMs: records > 0 ? maxTimestampMs : null,
    };
  }

  /** Returns the offset that it got to. */
  private async takeRun(run: Run, shares: Pick<Sorted, 'drops' | 'skipped'>): Promise<number> {
    const deadline = Date.now() + TURN_MS;
    for await (const record of readRun(run)) {
      while (record.next()) {
        await this.takeMessage(record, shares);
        if (record.timestampMs >= 0) this.clock.pass(record.timestampMs * 1000);
        if (Date.now() > deadline) return record.offset + 1;
      }
    }
    return run.toOffset;
  }

  private async takeMessage(
    record: RecordCursor,
    { drops, skipped }: Pick<Sorted, 'drops' | 'skipped'>,
  ): Promise<void> {
    const payload = record.value();
    const drop = (index: number, error: unknown): void => {
      if (!(error instanceof WeirError && HOPELESS.has(error.code))) throw error;
      drops.push(dropFrom(record, { table: this.table, index, payload, code: error.code, message: error.message }));
    };
    let notices: unknown[] = [];
    try {
      if (payload) notices = splitNotices(payload.toString());
    } catch (error) {
      drop(0, error);
    }
    for (const [index, notice] of notices.entries()) {
      await this.takeNotice(notice).then(
        (wanted) => wanted || skipped.push({ table: null, events: 1 }),
        (error) => drop(index, error),
      );
    }
  }

  /** False for a notice that announces no file, or one that the connection does not want. */
  private async takeNotice(notice: unknown): Promise<boolean> {
    const { intake, stores } = this.parts;
    const {
      name: connection,
      notices: { store: storeName = '', prefix = '', suffix = '' } = {},
      format,
      envelope,
    } = this.connection;
    const address = addressOf(notice);
    if (!address?.path.startsWith(prefix) || !address.path.endsWith(suffix)) return false;
    const { path, container } = address;
    const store = await stores.get(storeName);
    if (!store.holds(address)) {
      throw new WeirError(
        'notice_outside_store',
        `${JSON.stringify(`${container}/${path}`)} is not in the store ${storeName}`,
      );
    }
    const key = { table: this.table, connection, key: createHash('sha256').update(path).digest('hex') };
    const common = {
      options: readOptions(format),
      envelope,
      completeBeforeMs: await this.watermarkMs(),
      whenFull: () => sleep(FULL_RETRY_MS),
    };
    try {
      await store.withFile(path, (file) =>
        loadFile(intake, { ...common, file, key: { ...key, version: file.version } }),
      );
    } catch (error) {
      const gone = error instanceof WeirError && error.code === 'object_missing';
      if (!gone || !(await wasLoaded(intake.database, key))) throw error;
    }
    return true;
  }

  /** The position will pass the notice before the file has landed, so the file's blobs hold the table here. */
  private async watermarkMs(): Promise<number> {
    const { connection, topic, partition } = this.id;
    const [position] = await this.parts.intake.database.query<{ ms: number }>(
      `select ${toMs('watermark')} as ms from weir.position_times where (connection, topic, partition) = ($1, $2, $3)`,
      [connection, topic, partition],
    );
    return position?.ms ?? -Infinity;
  }
}

/** A file's own bytes and name tell its type, unless the connection says CSV or NDJSON. */
function readOptions(format: FormatSpec): ReadOptions {
  if (format.type === 'csv') return { ...format, delimiter: format.delimiter === ',' ? undefined : format.delimiter };
  return format.type === 'ndjson' ? format : format.type === 'json' ? { ...format, type: undefined } : {};
}
