import { RowChunk, RowEncoder } from '@weir/rows';
import { setImmediate as nextTurn } from 'timers/promises';
import type { Part } from '../rows/part';
import type { Mapping } from '../table/mappings';
import type { Target } from '../table/target';
import type { Parcel, Tally } from '../types';
import { EventWalk } from './event-walk';
import type { OpenParcel, Slice, Span } from './slice';
import type { SliceSize } from './slice-size';

/** The row that fills a slice goes beyond its size. */
const LAST_ROW_BYTES = 64 * 1024;
const MAX_EVENTS = 131_072;
const MAX_DROPS = 8192;
/** About half a millisecond, so that the write in progress, other landings and heartbeats are all served. */
const EVENTS_PER_TURN = 512;

export interface SlicerSource {
  nextParcel(): Promise<Parcel | undefined>;
  mappingOf(parcel: Parcel): Mapping;
  /** The columns that events have ever fed. */
  fed: ReadonlySet<string>;
  sizeOf(slicesBefore: number): SliceSize;
}

type Outcomes = Pick<Slice, 'skipped' | 'drops'> & { events: number };

/** Encodes a batch's events into slices of bounded size, merging small parcels and cutting large ones. */
export class Slicer {
  readonly tallies: Tally[] = [];
  private readonly processedAtMs = Date.now();
  private slices = 0;
  private encoder: RowEncoder | undefined;
  /** Parcels that are begun, or were put back. */
  private readonly open: { source: OpenParcel; walk: EventWalk }[] = [];

  constructor(private readonly source: SlicerSource) {}

  async next(): Promise<Slice | undefined> {
    let current = await this.current();
    if (!current) return undefined;
    const mapping = this.source.mappingOf(current.source.parcel);
    const { maxBytes, maxHeldBytes } = this.source.sizeOf(this.slices++);
    // An encoder learns its events' names and their order, so it serves as long as the plan does.
    if (this.encoder?.plan !== mapping.plan) this.encoder = new RowEncoder(mapping.plan, { fed: this.source.fed });
    const { encoder } = this;
    encoder.expect(maxBytes + LAST_ROW_BYTES);
    const outcomes: Outcomes = { events: 0, skipped: [], drops: new Map() };
    const spans: Span[] = [];
    let heldBytes = 0;

    while (current && this.source.mappingOf(current.source.parcel) === mapping) {
      const { source, walk } = current;
      const start = { source, eventsBefore: walk.count, firstOrdinal: outcomes.events };
      const { topic, partition, run } = source.parcel;
      encoder.begin({ topic, partition, processedAtMs: this.processedAtMs });
      const ended = await encodeParcel(walk, encoder, outcomes, maxBytes);
      spans.push({ ...start, events: outcomes.events - start.firstOrdinal, isLast: ended });
      if (!ended) break;
      this.open.shift();
      heldBytes += run.bytes.length;
      current = heldBytes < maxHeldBytes ? await this.current() : undefined;
    }
    const { chunks, touched, statistics } = encoder.take();
    const parts = chunks.filter((chunk) => chunk.rowCount > 0).map((chunk) => toPart(mapping.target, chunk));
    return {
      target: mapping.target,
      spans,
      parts,
      skipped: outcomes.skipped,
      drops: outcomes.drops,
      touched,
      statistics,
    };
  }

  /** Puts back the slice last returned, so that its events are encoded again. */
  async putBack({ spans }: Slice): Promise<void> {
    if (this.open[0]?.source === spans[spans.length - 1].source) this.open.shift();
    const reopened = spans.map(({ source }) => ({ source, walk: this.walk(source.parcel) }));
    await reopened[0].walk.advanceTo(spans[0].eventsBefore);
    this.open.unshift(...reopened);
  }

  private async current(): Promise<Slicer['open'][number] | undefined> {
    if (this.open.length > 0) return this.open[0];
    const parcel = await this.source.nextParcel();
    if (!parcel) return undefined;
    const tally = { stored: 0, skipped: 0, dropped: 0 };
    this.tallies.push(tally);
    this.open.push({ source: { parcel, tally, trailer: this.walk(parcel) }, walk: this.walk(parcel) });
    return this.open[0];
  }

  private walk(parcel: Parcel): EventWalk {
    return new EventWalk(parcel, this.source.mappingOf(parcel).format);
  }
}

/** True if the parcel ended, false if the slice filled up first. */
async function encodeParcel(
  walk: EventWalk,
  encoder: RowEncoder,
  outcomes: Outcomes,
  maxBytes: number,
): Promise<boolean> {
  for (;;) {
    const stop = encodeTurn(walk, encoder, outcomes, maxBytes);
    if (stop === 'full') return false;
    if (stop === 'turn') await nextTurn();
    else if (!(await walk.refill())) return true;
  }
}

function encodeTurn(
  walk: EventWalk,
  encoder: RowEncoder,
  outcomes: Outcomes,
  maxBytes: number,
): 'full' | 'turn' | 'empty' {
  if (outcomes.events >= MAX_EVENTS || outcomes.drops.size >= MAX_DROPS) return 'full';
  do {
    if (encoder.byteLength >= maxBytes) return 'full';
    const event = walk.step();
    if (!event) return 'empty';
    const outcome = encoder.encode(event, walk.verdicts.assignedUs);
    if (outcome === 'skipped') outcomes.skipped.push(outcomes.events);
    else if (outcome === 'dropped') outcomes.drops.set(outcomes.events, { ...encoder.drop });
  } while (++outcomes.events % EVENTS_PER_TURN !== 0);
  return 'turn';
}

function toPart(target: Target, chunk: RowChunk): Part {
  return {
    ...chunk,
    columns: chunk.columns.map(({ name }) => target.column(name)),
    defaulted: chunk.defaulted.map((name) => target.column(name)),
  };
}
