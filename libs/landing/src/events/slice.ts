import { returnBuffer } from '@weir/collections';
import type { FieldStatistics } from '@weir/rows';
import type { Part } from '../rows/part';
import type { Target } from '../table/target';
import type { DropReason, Parcel, Tally, TimeRange } from '../types';
import type { EventWalk } from './event-walk';

/** A parcel on its way through a landing. */
export interface OpenParcel {
  parcel: Parcel;
  tally: Tally;
  /** Trails the encoder to fetch the bytes of dropped events. It reads nothing until there is one. */
  trailer: EventWalk;
}

/** A slice's share of one parcel. */
export interface Span {
  source: OpenParcel;
  /** How many of the parcel's events went into earlier slices. */
  eventsBefore: number;
  firstOrdinal: number;
  events: number;
  /** No later slice has a share of the parcel. */
  isLast: boolean;
}

/** Consecutive events that are encoded together and written together. An ordinal is an event's place among them. */
export interface Slice {
  target: Target;
  spans: Span[];
  parts: Part[];
  skipped: number[];
  drops: Map<number, DropReason>;
  touched: TimeRange[];
  statistics: FieldStatistics;
}

/** Lets the memory of a slice that has been written and settled serve the next ones. */
export function releaseSlice({ parts, spans }: Slice): void {
  for (const { copyData } of parts) returnBuffer(copyData);
  for (const { source, isLast } of spans) if (isLast && source.parcel.ownsBuffer) returnBuffer(source.parcel.run.bytes);
}
