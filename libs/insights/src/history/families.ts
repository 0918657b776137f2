import { histogramOfCounts, histogramOfValue } from './histogram';

/** One table of the history, and how the ledger's own rows are read as rows of it. */
export interface Family {
  /** Absent if its rows are only ever read from the ledger. */
  table?: string;
  /** Holds the same rows, merged over their keys. */
  totals?: string;
  /** Each column, with SQL for its value in a row of the source. */
  keys: Record<string, string>;
  sums: Record<string, string>;
  maxima: Record<string, string>;
  /** The time of a row of the source. */
  time: string;
  /** The rows that the history does not hold yet, given the time up to which it has taken in the logs. */
  pending?(rolledUntil: string): string;
}

type LoggedFamily = Family & Required<Pick<Family, 'pending'>>;

const same = (...names: string[]): Record<string, string> => Object.fromEntries(names.map((name) => [name, name]));
const between = (from: string, to: string): string => `greatest(date_part('epoch', ${to} - ${from}) * 1000, 0)`;

/** Only Stage receives events, and only a replay takes drops back. */
const ON_READ = 'received > 0 and dropped >= 0';

export const FLOW: Family = {
  table: 'weir.flow_history',
  totals: 'weir.flow_totals',
  keys: same('table_name', 'connection'),
  sums: {
    ...same('received', 'stored', 'skipped', 'received_bytes', 'received_blobs', 'discovery_ms'),
    ...same('early', 'late', 'out_of_order', 'adjusted'),
    processed: `case when ${ON_READ} then received - skipped - dropped else 0 end`,
    dropped: 'greatest(dropped, 0)',
    dropped_on_read: `case when ${ON_READ} then dropped else 0 end`,
    bytes_dropped_on_read: `case when ${ON_READ} then dropped_bytes else 0 end`,
    bytes_dropped_on_landing: 'case when received = 0 and dropped > 0 then dropped_bytes else 0 end',
    ...same('dropped_blobs'),
    replayed: 'greatest(-dropped, 0)',
    lateness: histogramOfCounts('lateness'),
    disorder: histogramOfCounts('disorder'),
  },
  maxima: {},
  time: 'at',
  pending: () => '(table weir.count_deltas union all table weir.folded_deltas) deltas',
};

const BATCH_DISTRIBUTIONS = {
  staging: between('discovered_at', 'opened_at'),
  sealing: between('opened_at', 'sealed_at'),
  queueing: between('sealed_at', 'dispatched_at'),
  landing: between('dispatched_at', 'landed_at'),
  to_sealed: between('discovered_at', 'sealed_at'),
  to_dispatched: between('discovered_at', 'dispatched_at'),
  to_landed: between('discovered_at', 'landed_at'),
  bytes: 'bytes',
};

export type BatchDistribution = keyof typeof BATCH_DISTRIBUTIONS;

const ofDistributions = (suffix: string, sqlOf = (value: string): string => value): Record<string, string> =>
  Object.fromEntries(Object.entries(BATCH_DISTRIBUTIONS).map(([name, value]) => [`${name}_${suffix}`, sqlOf(value)]));

export const BATCH: LoggedFamily = {
  table: 'weir.batch_history',
  totals: 'weir.batch_totals',
  keys: same('table_name'),
  sums: {
    batches: '1',
    ...same('events', 'blobs', 'dropped'),
    ...Object.fromEntries(
      ['time', 'size', 'count', 'flush'].map((reason) => [`sealed_${reason}`, `(seal_reason = '${reason}')::integer`]),
    ),
    ...ofDistributions('sum'),
    ...ofDistributions('histogram', histogramOfValue),
  },
  maxima: ofDistributions('max'),
  time: 'landed_at',
  pending: (rolledUntil) => `(select * from weir.batch_log where landed_at >= ${rolledUntil}) landed`,
};

/** Batches that are sealed and have not landed. Landing moves them to `BATCH`. */
export const SEALED: Family = {
  keys: same('table_name'),
  sums: same('events', 'bytes', 'blobs'),
  maxima: {},
  time: 'sealed_at',
  pending: () => 'weir.pending_batches',
};

export const RETRY: LoggedFamily = {
  table: 'weir.retry_history',
  keys: {
    // A connection's failure counts for its table. With several tables it counts for none, rather than many times.
    table_name: `coalesce(table_name, (
      select min(f.table_name) from weir.catalog_feeds f where f.connection = failed.connection having count(*) = 1), '')`,
  },
  sums: { retries: '1' },
  maxima: {},
  time: 'at',
  pending: (rolledUntil) => `(select * from weir.failure_log where at >= ${rolledUntil}) failed`,
};

/** Sampled once in each of the finest steps, as is `SLOT`. */
export const QUEUE: Family = {
  table: 'weir.queue_history',
  totals: 'weir.queue_totals',
  keys: same('table_name'),
  sums: same('unread', 'open', 'queued', 'leased'),
  maxima: same('unread_age_ms', 'open_age_ms', 'queued_age_ms', 'leased_age_ms', 'watermark_delay_ms'),
  time: 'now()',
};

export const SLOT: Family = {
  table: 'weir.slot_history',
  keys: {},
  sums: { samples: '1', slots: 'slots' },
  maxima: {},
  time: 'now()',
};

export const FAMILIES = [FLOW, BATCH, RETRY, QUEUE, SLOT];

/** The family as its totals hold it, if it has any. */
export const totalsOf = (family: Family): Family | undefined =>
  family.totals === undefined ? undefined : { ...family, table: family.totals, totals: undefined, keys: {} };

export const valueColumns = ({ sums, maxima }: Family): string[] => [...Object.keys(sums), ...Object.keys(maxima)];

export const mergeSql = ({ maxima }: Family, column: string): string =>
  `${column in maxima ? 'max' : 'sum'}(${column})`;

/** SQL for the rows of a source as `at_s`, the keys and the named columns. */
export function sourceSql(family: Family, source: string, columns = valueColumns(family)): string {
  const sqlOf = { ...family.keys, ...family.sums, ...family.maxima };
  const selected = [...Object.keys(family.keys), ...columns].map((name) => `${sqlOf[name]} as ${name}`);
  return `select floor(date_part('epoch', ${family.time}))::bigint as at_s, ${selected.join(', ')} from ${source}`;
}
