import { count, duration, listOf, size, strict } from '@weir/config';
import { z } from 'zod';
import { Constant, constant, name, orEmpty, positiveDuration, source, TimeReading, timeReading } from './common';

export interface ColumnSpec extends TimeReading {
  name: string;
  /** As the user wrote it. Only `weir apply` reads this; the table's real types are in its `TableShape`. */
  type?: string;
  /** Alternatives, first present wins. Undefined matches a field by name; empty means that events never feed it. */
  from?: string[];
  /** The same for every row. */
  value?: Constant;
  default?: Constant;
  notNull: boolean;
  required: boolean;
  round: boolean;
}

export interface BatchingSpec {
  maxTimeMs: number;
  maxBlobs: number;
  maxBytes: number;
}

export type PartitionUnit = 'hour' | 'day' | 'month';

export interface TableSpec {
  name: string;
  /** Those that the catalog describes. Every other column of the table is matched to a field by name. */
  columns: ColumnSpec[];
  /** Empty for an append-only table. */
  key: string[];
  version?: string;
  onConflict: 'update' | 'skip';
  onDelete: 'delete' | 'skip';
  keepAbsent: boolean;
  metricTime?: string;
  partitionBy?: PartitionUnit;
  retentionMs?: number;
  /** With `partitionBy`, how far from the clock a row's time may lie. See `acceptedTimeRange` in @weir/tables. */
  maxPastMs: number;
  maxFutureMs: number;
  unknownFields: 'report' | 'add' | 'drop' | { into: string };
  batching: BatchingSpec;
  maxWaitingBytes: number;
  maxDeadLetterBytes: number;
  maxEventsPerSecond?: number;
  foreignKeyGraceMs: number;
}

export const DEFAULT_BATCHING: BatchingSpec = { maxTimeMs: 1000, maxBlobs: 500, maxBytes: 64 * 2 ** 20 };

const DAY_MS = 86_400_000;

/** Each allows at most a few thousand partitions, past which planning and locking suffer. */
const DEFAULT_REACH_MS: Record<PartitionUnit, { past: number; future: number }> = {
  hour: { past: 90 * DAY_MS, future: 7 * DAY_MS },
  day: { past: 3653 * DAY_MS, future: 366 * DAY_MS },
  month: { past: 36_525 * DAY_MS, future: 3653 * DAY_MS },
};

const positiveSize = size.refine((bytes) => bytes > 0, 'Expected a size above zero');

export const batchingSchema = strict({
  maxTime: duration.optional().describe('Seals a batch when its first blob is this old. By default 1s.'),
  maxBlobs: count(1, 100_000).optional().describe('Seals a batch at this many blobs. By default 500.'),
  maxSize: positiveSize.optional().describe('Seals a batch at this size. By default 64MB.'),
});

const columnDetails = strict({
  type: z.string().optional().describe('Any PostgreSQL type. Needed only to create the column.'),
  from: listOf(source)
    .optional()
    .describe('A path or @ source, or alternatives of which the first present wins. `[]` leaves the column to others.'),
  ...timeReading,
  value: constant.optional().describe('A constant for every row, in place of `from`.'),
  default: constant
    .optional()
    .describe('The default in PostgreSQL, which an absent field takes: a constant, `now()` or `gen_random_uuid()`.'),
  notNull: z.boolean().default(false).describe('Creates the column as NOT NULL.'),
  required: z.boolean().default(false).describe('Drops an event in which the field is absent or null.'),
  round: z.boolean().default(false).describe('Rounds a number that has too many decimals, rather than drop its event.'),
});

const column = z.union([z.string().transform((type) => columnDetails.parse({ type })), columnDetails]);

export const tableSchema = orEmpty(
  strict({
    columns: z
      .record(column)
      .default({})
      .describe('A type or details for each column. Columns of an existing table are matched to fields by name.'),
    key: listOf(name).default([]).describe('Upserts on these columns in source order. A tombstone deletes.'),
    version: name.optional().describe('With `key`: a row is never replaced by one with a lower value in this column.'),
    onConflict: z.enum(['update', 'skip']).default('update').describe('With `key`: `skip` keeps the first row.'),
    onDelete: z
      .enum(['delete', 'skip'])
      .default('delete')
      .describe('With `key`: `skip` keeps the row of a deleted key.'),
    keepAbsent: z.boolean().default(false).describe('With `key`: an update leaves alone the columns of absent fields.'),
    metricTime: name.optional().describe('The time column that windows, buckets and partitions follow.'),
    partitionBy: z.enum(['hour', 'day', 'month']).optional().describe('Partitions the table on `metricTime`, in UTC.'),
    retention: positiveDuration.optional().describe('With `partitionBy`: drops partitions wholly older than this.'),
    maxPast: positiveDuration
      .optional()
      .describe(
        'With `partitionBy` and no `retention`: drops older events. By default 90 days, 10 years or 100 years.',
      ),
    maxFuture: positiveDuration
      .optional()
      .describe('With `partitionBy`: drops events further ahead. By default 7 days, 1 year or 10 years.'),
    unknownFields: z
      .union([z.enum(['report', 'add', 'drop']), strict({ into: name.describe('A jsonb column that collects them.') })])
      .default('report')
      .describe('What becomes of fields that feed no column.'),
    batching: batchingSchema.optional().describe("Overrides the schema's and the catalog's batching, limit by limit."),
    maxWaiting: positiveSize.default('512MB').describe('Stops reading for this table while so much waits to land.'),
    maxDeadLetters: positiveSize.default('1GB').describe('Stops reading for this table at so many dead-letter bytes.'),
    maxRate: count(1, 1e9).optional().describe('Lands at most this many events a second, to spare a busy database.'),
    foreignKeyGrace: duration.default('30s').describe('How long a row waits for its parent row before it is dropped.'),
  }),
);

type Batching = z.output<typeof batchingSchema>;

/** `inherited` runs from the most specific to the least: the schema's, then the catalog's. */
export function resolveTable(
  tableName: string,
  table: z.output<typeof tableSchema>,
  inherited: (Batching | undefined)[],
): TableSpec {
  const limit = (key: keyof Batching): number | undefined =>
    [table.batching, ...inherited].map((batching) => batching?.[key]).find((value) => value !== undefined);
  const reachMs = DEFAULT_REACH_MS[table.partitionBy ?? 'month'];
  return {
    name: tableName,
    columns: Object.entries(table.columns).map(([columnName, details]) => ({ name: columnName, ...details })),
    key: table.key,
    version: table.version,
    onConflict: table.onConflict,
    onDelete: table.onDelete,
    keepAbsent: table.keepAbsent,
    metricTime: table.metricTime,
    partitionBy: table.partitionBy,
    retentionMs: table.retention,
    maxPastMs: table.maxPast ?? reachMs.past,
    maxFutureMs: table.maxFuture ?? reachMs.future,
    unknownFields: table.unknownFields,
    batching: {
      maxTimeMs: limit('maxTime') ?? DEFAULT_BATCHING.maxTimeMs,
      maxBlobs: limit('maxBlobs') ?? DEFAULT_BATCHING.maxBlobs,
      maxBytes: limit('maxSize') ?? DEFAULT_BATCHING.maxBytes,
    },
    maxWaitingBytes: table.maxWaiting,
    maxDeadLetterBytes: table.maxDeadLetters,
    maxEventsPerSecond: table.maxRate,
    foreignKeyGraceMs: table.foreignKeyGrace,
  };
}
