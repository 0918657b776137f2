import type { ClockState, TimeCounts } from '@weir/event-time';
import type { Fault } from '@weir/fields';
import type { Header, Run, RunSummary } from '@weir/records';

export interface SortedBlob {
  table: string;
  /** Events that are to land. Those that the verdicts pass over are not among them. */
  events: number;
  run: Run;
  /** The run is a stretch of the source's own batches, so its body may stay in Kafka. */
  whole: boolean;
  /** Of a whole run, whose checksums have been verified. */
  summary?: RunSummary;
  /** The run was repacked with one event a record. */
  split: boolean;
  verdicts?: Buffer;
}

export interface SortedDrop extends Fault {
  /** Null for an event that took no route. */
  table: string | null;
  offset: number;
  /** Within the record. */
  index: number;
  timestampMs: number;
  key: Buffer | null;
  headers: Header[];
  payload: Buffer | null;
}

/** Every event before `toOffset` is in exactly one of a blob's `events`, `drops` and `skipped`. */
export interface Sorted {
  /** The run's end, unless a limit stopped the sort sooner. */
  toOffset: number;
  blobs: SortedBlob[];
  drops: SortedDrop[];
  skipped: { table: string | null; events: number }[];
  /** To store with the position, and to give to the partition's next `Sorter`. */
  clock: ClockState;
  /** Likewise, under `over`: a key's newest time in microseconds, or null to delete the key. */
  changedKeyClocks: Map<string, number | null>;
  /** Null while unknown. It can be lower than an earlier one, and a few seconds ahead of the wall clock. */
  watermarkUs: number | null;
  lastEventUs: number | null;
  /** Null for a run without records. */
  minArrivalMs: number | null;
  maxArrivalMs: number | null;
  /** By table. Empty when the events have no time but their arrival. */
  timeCounts: Map<string, TimeCounts>;
}
