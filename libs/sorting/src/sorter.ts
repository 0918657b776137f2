import { Catalog, ConnectionSpec, DEFAULT_EVENT_TIME } from '@weir/catalog';
import { ClockState, EventClock, KeyClocks } from '@weir/event-time';
import { Format, openFormat, RegistrySuspicion } from '@weir/formats';
import { BatchWalker, cutRun, readRun, Run, RunSummary, splitRun, summarizeRun } from '@weir/records';
import { EventSorter, Origin, Shares } from './event-sorter';
import { MAX_BLOB_BYTES } from './outlet';
import type { Sorted } from './sorted';

interface SortOptions {
  /** Each record holds one event already, as dead letters do. */
  split?: boolean;
  /** Sorting stops before the next record once it has dropped or decompressed this much, since both wait in memory. */
  maxDrops?: number;
  maxBytes?: number;
  /** Throws instead of dropping what a wrong registry may be to blame for. */
  suspectsRegistry?: boolean;
}

interface Piece {
  run: Run;
  summary: RunSummary;
}

/**
 * Decides what becomes of each event of one partition: its table, and whether it lands, is skipped or is dropped.
 *
 * Sorting advances the clock. If a sort fails, or its result is not stored, make a new sorter from the stored clock.
 */
export class Sorter {
  private readonly format: Format;
  private readonly keyClocks?: KeyClocks;
  private readonly clock: EventClock;
  private readonly events: EventSorter;

  constructor(
    connection: ConnectionSpec,
    catalog: Pick<Catalog, 'tables'>,
    registries: Parameters<typeof openFormat>[1],
    origin: Origin,
    clock?: ClockState,
    keyClocks?: Iterable<[string, number]>,
  ) {
    const policy = connection.eventTime ?? DEFAULT_EVENT_TIME;
    this.format = openFormat(connection.format, registries);
    this.keyClocks = policy.over ? new KeyClocks(policy.maxKeys, keyClocks) : undefined;
    this.clock = new EventClock(policy, clock, this.keyClocks);
    this.events = new EventSorter(connection, catalog, origin, this.clock, this.format.oneEventPerRecord);
  }

  /** Also verifies the run's checksums. */
  async sort(run: Run, nowMs = Date.now(), options: SortOptions = {}): Promise<Sorted> {
    this.clock.setWallClock(nowMs);
    const pieces: Piece[] = [];
    for (const piece of splitRun(run, MAX_BLOB_BYTES)) {
      const summary = await summarizeRun(piece);
      if (summary.records > 0) pieces.push({ run: piece, summary });
    }
    const table = this.events.tableOfEveryRecord;
    const cutOffset = table === undefined ? await this.sortEvents(pieces, options) : undefined;
    const shares = table === undefined ? this.events.take() : this.sortHeaders(table, pieces);
    if (options.suspectsRegistry) {
      const suspicion = new RegistrySuspicion();
      for (const drop of shares.drops) suspicion.note(this.format, drop);
      suspicion.settle();
    }
    const arrivalsMs = pieces.flatMap(({ summary }) => [summary.minTimestampMs, summary.maxTimestampMs]);
    return {
      ...shares,
      toOffset: cutOffset ?? run.toOffset,
      blobs: options.split ? shares.blobs.map((blob) => ({ ...blob, split: true })) : shares.blobs,
      clock: this.clock.state,
      changedKeyClocks: this.keyClocks?.takeChanges() ?? new Map(),
      watermarkUs: this.clock.watermarkUs,
      lastEventUs: this.clock.lastEventUs,
      minArrivalMs: pieces.length > 0 ? Math.min(...arrivalsMs) : null,
      maxArrivalMs: pieces.length > 0 ? Math.max(...arrivalsMs) : null,
    };
  }

  /** The fast path: nothing depends on what a record holds, so no batch is opened or decompressed. */
  private sortHeaders(table: string, pieces: Piece[]): Shares {
    for (const { run } of pieces) {
      const batch = new BatchWalker(run.bytes, run.aborted);
      while (batch.next()) {
        // A batch that is cut in two speaks once, with its end.
        const ends = batch.feeds(run.fromOffset, run.toOffset) && batch.nextOffset <= run.toOffset;
        if (ends && batch.maxTimestampMs >= 0) this.clock.pass(batch.maxTimestampMs * 1000);
      }
    }
    const blobs = pieces.map((piece) => ({
      ...piece,
      table,
      events: piece.summary.records,
      whole: true,
      split: false,
    }));
    return { blobs, drops: [], skipped: [], timeCounts: new Map() };
  }

  /** Returns the offset at which it stopped early, if it did, and then cuts `pieces` back to what it has sorted. */
  private async sortEvents(
    pieces: Piece[],
    { split = false, maxDrops = Infinity, maxBytes = Infinity }: SortOptions,
  ): Promise<number | undefined> {
    let bytes = 0;
    for (const [index, { run, summary }] of pieces.entries()) {
      for await (const records of readRun(run)) {
        const cutOffset = this.events.sort(
          await this.format.events(records, { split }),
          bytes < maxBytes ? maxDrops : 0,
        );
        bytes += records.buffer.length;
        if (cutOffset === undefined) continue;
        const start = cutRun(run.bytes, run.fromOffset, run.aborted, cutOffset);
        const piece = { run: start, summary: await summarizeRun(start) };
        this.events.endPiece(piece.run, piece.summary);
        pieces.splice(index, Infinity, ...(piece.summary.records > 0 ? [piece] : []));
        return cutOffset;
      }
      this.events.endPiece(run, summary);
    }
    return undefined;
  }
}
