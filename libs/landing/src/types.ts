import type { ConnectionSpec, FormatSpec } from '@weir/catalog';
import type { Fault } from '@weir/fields';
import type { Run, RecordCursor } from '@weir/records';

/** One blob, with what is needed to read it. */
export interface Parcel {
  connection: string;
  topic: string;
  partition: number;
  format: FormatSpec;
  envelope?: ConnectionSpec['envelope'];
  /** Feeds the columns that take `@eventTime` or `@timestamp`. */
  eventTime?: ConnectionSpec['eventTime'];
  /** Of the file or request that brought it. */
  load?: string;
  /** Its events were dead letters. */
  replay?: boolean;
  /** Every record already holds exactly one event. */
  split: boolean;
  /** Written by `@weir/event-time`. */
  verdicts?: Buffer;
  run: Run;
  /** Nothing else looks at the buffer that holds the run, so the landing may return it to the pool. */
  ownsBuffer?: boolean;
  /** The next parcel can be had without the session, and so while rows are being written. */
  nextIsFree?: boolean;
}

export type DropReason = Fault;

/** An event that becomes a dead letter. */
export interface Drop extends DropReason {
  parcel: Parcel;
  offset: number;
  /** The event's place within its record. */
  index: number;
  timestampMs: number;
  key: Buffer | null;
  headers: ReturnType<RecordCursor['headers']>;
  payload: Buffer | null;
  assignedUs?: number;
}

export interface LandOptions {
  /** Receives bounded groups while the session is idle and outside any savepoint, so it may write on that session. */
  onDrops(drops: Drop[]): Promise<void>;
  /** How long the batch has waited. A row that lacks its foreign key's parent is dropped only after the grace period. */
  ageMs: number;
  /** Goes on dropping rows when PostgreSQL refuses a long run of them for one cause, or the registry is in doubt. */
  acceptRefusals?: boolean;
}

export interface Tally {
  stored: number;
  skipped: number;
  dropped: number;
}

/** Both ends are included. */
export interface TimeRange {
  fromUs: number;
  toUs: number;
}

export interface Landed {
  /** One for each parcel, in the order in which they were given. Holding the parcels would hold their bytes. */
  tallies: Tally[];
  /** Rows written or deleted, by PostgreSQL's count. Triggers and repeated keys make it lower than `stored`. */
  rowCount: number;
  /** Where in `metricTime` the table changed, with the old times of updated and deleted rows. */
  touched: TimeRange[];
}
