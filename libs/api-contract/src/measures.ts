export type Unit = 'events' | 'bytes' | 'blobs' | 'batches' | 'attempts' | 'offsets' | 'ms' | 'ratio';

export interface MeasureInfo {
  label: string;
  unit: Unit;
  help: string;
  /** A count of what happened in a period, which can be added up or divided by the period to give a rate. */
  additive: boolean;
  /** It can be filtered and split by connection, as well as by schema and table. */
  byConnection: boolean;
}

const count = (label: string, unit: Unit, help: string): MeasureInfo => ({
  label,
  unit,
  help,
  additive: true,
  byConnection: false,
});
const level = (label: string, unit: Unit, help: string): MeasureInfo => ({
  ...count(label, unit, help),
  additive: false,
});
const perConnection = (info: MeasureInfo): MeasureInfo => ({ ...info, byConnection: true });

const PLAIN = {
  received: perConnection(count('Events received', 'events', 'Events that Weir has read and entered in its books.')),
  processed: perConnection(
    count(
      'Events passed on',
      'events',
      'Events received, less those that the data connection itself skipped or dropped.',
    ),
  ),
  stored: perConnection(count('Events stored', 'events', 'Events that took effect in their table.')),
  skipped: perConnection(
    count('Events skipped', 'events', 'Events left out on purpose, such as those that a `where` excludes.'),
  ),
  dropped: perConnection(
    count(
      'Events dropped',
      'events',
      'Events that became dead letters, at any stage. These are the permanent failures.',
    ),
  ),
  droppedOnRead: perConnection(
    count(
      'Dropped on reading',
      'events',
      'Events that the data connection dropped: unreadable, unrouted, or refused by the time policy.',
    ),
  ),
  bytesDroppedOnRead: perConnection(
    count(
      'Bytes dropped on reading',
      'bytes',
      'The keys and values, uncompressed, of the events that the data connection dropped.',
    ),
  ),
  bytesDroppedOnLanding: perConnection(
    count(
      'Bytes dropped on landing',
      'bytes',
      'The keys and values, uncompressed, of the events that the storage engine dropped.',
    ),
  ),
  droppedBlobs: perConnection(
    count('Blobs dropped', 'blobs', 'Blobs of which every event became a dead letter. Their batch still lands.'),
  ),
  replayed: perConnection(
    count('Dead letters replayed', 'events', 'Dropped events that were sent through the pipeline again.'),
  ),
  successRate: perConnection(level('Success rate', 'ratio', 'Events stored, out of those stored or dropped.')),
  receivedBytes: perConnection(
    count('Bytes received', 'bytes', 'The size of the blobs that the data connection made.'),
  ),
  receivedBlobs: perConnection(
    count('Blobs made', 'blobs', 'A blob is a run of events for one table, of up to about 4 MB.'),
  ),
  discoveryLatency: perConnection(
    level(
      'Discovery latency',
      'ms',
      "The mean time from a record's Kafka timestamp until Weir read it. It passes before any stage begins.",
    ),
  ),
  early: perConnection(
    count('Early events', 'events', 'Events whose time is further ahead of their arrival than `early` allows.'),
  ),
  late: perConnection(
    count('Late events', 'events', 'Events whose time is further behind their arrival than `late` allows.'),
  ),
  outOfOrder: perConnection(
    count('Out-of-order events', 'events', 'Events further behind the newest one seen than `outOfOrder` allows.'),
  ),
  adjusted: perConnection(
    count('Adjusted events', 'events', 'Events whose time was moved to the edge of a tolerance.'),
  ),
  retries: count(
    'Transient failures',
    'attempts',
    'Attempts that failed and lost nothing: the work is tried again, or waits for an operator.',
  ),

  batches: count('Batches landed', 'batches', 'Batches that the storage engine committed.'),
  sealedEvents: count('Events sealed', 'events', 'Events in sealed batches, whether those have landed or still wait.'),
  sealedBytes: count('Bytes sealed', 'bytes', 'The size of the blobs in sealed batches.'),
  sealedBlobs: count('Blobs sealed', 'blobs', 'Blobs in sealed batches.'),
  landedEvents: count(
    'Events in landed batches',
    'events',
    'All events of the landed batches: stored, skipped or dropped.',
  ),
  landedBytes: count('Bytes landed', 'bytes', 'The size of the blobs in the landed batches.'),
  landedBlobs: count('Blobs landed', 'blobs', 'Blobs in the landed batches.'),
  droppedOnLanding: count(
    'Dropped on landing',
    'events',
    'Events that did not fit their table, or that PostgreSQL refused.',
  ),
  eventsPerBatch: level('Events per batch', 'events', 'The mean number of events in a landed batch.'),
  blobsPerBatch: level('Blobs per batch', 'blobs', 'The mean number of blobs in a landed batch.'),
  'sealed.time': count('Sealed on time', 'batches', 'Batches sealed because their first blob had waited `maxTime`.'),
  'sealed.size': count('Sealed on size', 'batches', 'Batches sealed because they reached `maxSize`.'),
  'sealed.count': count('Sealed on count', 'batches', 'Batches sealed because they reached `maxBlobs`.'),
  'sealed.flush': count('Sealed by a flush', 'batches', 'Batches sealed because someone asked.'),
  utilization: level(
    'Utilization',
    'ratio',
    "The share of the storage engines' slot time that went into landing batches.",
  ),

  'queueLength.data_connection': level(
    'Unread offsets',
    'offsets',
    "The mean number of offsets in Kafka that Weir had seen and not yet read. A connection's count is shared evenly among its tables.",
  ),
  'queueLength.batching_manager': level(
    'Open blobs',
    'blobs',
    'The mean number of blobs waiting for their batch to be sealed.',
  ),
  'queueLength.ingestion_manager': level(
    'Queued batches',
    'batches',
    'The mean number of sealed batches waiting for a slot.',
  ),
  'queueLength.storage_engine': level('Landing batches', 'batches', 'The mean number of batches being landed.'),
  'queueAge.data_connection': level(
    'Reading behind by',
    'ms',
    'Among partitions with unread offsets, the greatest age of the last record read.',
  ),
  'queueAge.batching_manager': level(
    'Oldest open blob',
    'ms',
    'The longest that a blob was seen waiting to be sealed.',
  ),
  'queueAge.ingestion_manager': level(
    'Oldest queued batch',
    'ms',
    'The longest that a batch was seen waiting for a slot.',
  ),
  'queueAge.storage_engine': level('Longest landing', 'ms', 'The longest that a batch was seen holding a slot.'),
  watermarkDelay: level('Watermark delay', 'ms', 'The furthest that `complete_until` was seen behind the clock.'),
};

/** Each is measured once a batch, on its oldest blob. The measures are `NAME.avg`, `NAME.p95` and so on. */
export const DISTRIBUTIONS = {
  'latency.data_connection': level(
    'Data connection latency',
    'ms',
    'From reading a blob to entering it in the ledger.',
  ),
  'latency.batching_manager': level('Batch duration', 'ms', 'From opening a batch to sealing it.'),
  'latency.ingestion_manager': level(
    'Wait for a slot',
    'ms',
    'From sealing a batch to the start of the attempt that landed it.',
  ),
  'latency.storage_engine': level('Landing time', 'ms', 'From giving a batch a slot to writing its last row.'),
  'cumulative.data_connection': level('Latency to staging', 'ms', 'From reading a blob to entering it in the ledger.'),
  'cumulative.batching_manager': level('Latency to sealing', 'ms', 'From reading the first blob to sealing its batch.'),
  'cumulative.ingestion_manager': level(
    'Latency to dispatch',
    'ms',
    'From reading the first blob to giving its batch a slot.',
  ),
  'cumulative.storage_engine': level(
    'Total latency',
    'ms',
    'From reading the first blob until its rows can be queried.',
  ),
  batchBytes: level('Batch size', 'bytes', 'The size of the blobs in a batch.'),
};

export const STATISTICS = ['avg', 'p50', 'p95', 'p99', 'max'] as const;

export type PlainMeasure = keyof typeof PLAIN;
export type Distribution = keyof typeof DISTRIBUTIONS;
export type Statistic = typeof STATISTICS[number];
export type Measure = PlainMeasure | `${Distribution}.${Statistic}`;

/** Every figure that has a history, with the text that explains it. */
export const MEASURES = {
  ...PLAIN,
  ...Object.fromEntries(
    Object.entries(DISTRIBUTIONS).flatMap(([name, info]) =>
      STATISTICS.map((statistic) => [`${name}.${statistic}`, { ...info, label: `${info.label}, ${statistic}` }]),
    ),
  ),
} as Record<Measure, MeasureInfo>;
