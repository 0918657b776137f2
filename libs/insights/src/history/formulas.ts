import { Distribution, Measure, PlainMeasure, Statistic, STATISTICS } from '@weir/api-contract';
import { BATCH, BatchDistribution, Family, FLOW, QUEUE, RETRY, SEALED, SLOT } from './families';
import { percentile } from './histogram';

/** A column merged over a step or a range: a number, a histogram's digits, or nothing if it had no rows. */
export type Merged = number | string | null | undefined;

/** How a measure follows from the history's columns. */
export interface Formula {
  needs: [Family, string][];
  /** Takes the merged columns in the order of `needs`. */
  value(merged: Merged[], sampleMs: number): number | null;
}

const numberOf = (merged: Merged): number => Number(merged ?? 0);
const ratio = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

const total = (family: Family, column: string): Formula => ({
  needs: [[family, column]],
  value: ([sum]) => numberOf(sum),
});

const greatest = (family: Family, column: string): Formula => ({
  needs: [[family, column]],
  value: ([max]) => (typeof max === 'number' ? Math.max(max, 0) : null),
});

const mean = (family: Family, column: string, count: [Family, string]): Formula => ({
  needs: [[family, column], count],
  value: ([sum, counted]) => ratio(numberOf(sum), numberOf(counted)),
});

const sealed = (landedColumn: string, waitingColumn: string): Formula => ({
  needs: [
    [BATCH, landedColumn],
    [SEALED, waitingColumn],
  ],
  value: ([landed, waiting]) => numberOf(landed) + numberOf(waiting),
});

const BATCHES: [Family, string] = [BATCH, 'batches'];
const SAMPLES: [Family, string] = [SLOT, 'samples'];

/** An empty queue has no age, which is not the same as nobody having looked. */
const age = (column: string): Formula => ({
  needs: [[QUEUE, column], SAMPLES],
  value: ([max, samples]) => (samples ? Math.max(numberOf(max), 0) : null),
});

const PLAIN: Record<PlainMeasure, Formula> = {
  received: total(FLOW, 'received'),
  processed: total(FLOW, 'processed'),
  stored: total(FLOW, 'stored'),
  skipped: total(FLOW, 'skipped'),
  dropped: total(FLOW, 'dropped'),
  droppedOnRead: total(FLOW, 'dropped_on_read'),
  bytesDroppedOnRead: total(FLOW, 'bytes_dropped_on_read'),
  bytesDroppedOnLanding: total(FLOW, 'bytes_dropped_on_landing'),
  droppedBlobs: total(FLOW, 'dropped_blobs'),
  replayed: total(FLOW, 'replayed'),
  successRate: {
    needs: [
      [FLOW, 'stored'],
      [FLOW, 'dropped'],
    ],
    value: ([stored, dropped]) => ratio(numberOf(stored), numberOf(stored) + numberOf(dropped)),
  },
  receivedBytes: total(FLOW, 'received_bytes'),
  receivedBlobs: total(FLOW, 'received_blobs'),
  discoveryLatency: mean(FLOW, 'discovery_ms', [FLOW, 'received_blobs']),
  early: total(FLOW, 'early'),
  late: total(FLOW, 'late'),
  outOfOrder: total(FLOW, 'out_of_order'),
  adjusted: total(FLOW, 'adjusted'),
  retries: total(RETRY, 'retries'),
  batches: total(BATCH, 'batches'),
  sealedEvents: sealed('events', 'events'),
  sealedBytes: sealed('bytes_sum', 'bytes'),
  sealedBlobs: sealed('blobs', 'blobs'),
  landedEvents: total(BATCH, 'events'),
  landedBytes: total(BATCH, 'bytes_sum'),
  landedBlobs: total(BATCH, 'blobs'),
  droppedOnLanding: total(BATCH, 'dropped'),
  eventsPerBatch: mean(BATCH, 'events', BATCHES),
  blobsPerBatch: mean(BATCH, 'blobs', BATCHES),
  'sealed.time': total(BATCH, 'sealed_time'),
  'sealed.size': total(BATCH, 'sealed_size'),
  'sealed.count': total(BATCH, 'sealed_count'),
  'sealed.flush': total(BATCH, 'sealed_flush'),
  utilization: {
    needs: [
      [BATCH, 'landing_sum'],
      [SLOT, 'slots'],
    ],
    // A long landing counts wholly in the step where it ends, which it can overfill.
    value: ([busyMs, slots], sampleMs) => (slots ? Math.min(numberOf(busyMs) / (numberOf(slots) * sampleMs), 1) : null),
  },
  'queueLength.data_connection': mean(QUEUE, 'unread', SAMPLES),
  'queueLength.batching_manager': mean(QUEUE, 'open', SAMPLES),
  'queueLength.ingestion_manager': mean(QUEUE, 'queued', SAMPLES),
  'queueLength.storage_engine': mean(QUEUE, 'leased', SAMPLES),
  'queueAge.data_connection': age('unread_age_ms'),
  'queueAge.batching_manager': age('open_age_ms'),
  'queueAge.ingestion_manager': age('queued_age_ms'),
  'queueAge.storage_engine': age('leased_age_ms'),
  watermarkDelay: greatest(QUEUE, 'watermark_delay_ms'),
};

const DISTRIBUTED: Record<Distribution, BatchDistribution> = {
  'latency.data_connection': 'staging',
  'latency.batching_manager': 'sealing',
  'latency.ingestion_manager': 'queueing',
  'latency.storage_engine': 'landing',
  'cumulative.data_connection': 'staging',
  'cumulative.batching_manager': 'to_sealed',
  'cumulative.ingestion_manager': 'to_dispatched',
  'cumulative.storage_engine': 'to_landed',
  batchBytes: 'bytes',
};

function statisticOf(name: BatchDistribution, statistic: Statistic): Formula {
  if (statistic === 'avg') return mean(BATCH, `${name}_sum`, BATCHES);
  if (statistic === 'max') return greatest(BATCH, `${name}_max`);
  const share = Number(statistic.slice(1)) / 100;
  return {
    needs: [
      [BATCH, `${name}_histogram`],
      [BATCH, `${name}_max`],
    ],
    value: ([histogram, max]) => (typeof histogram === 'string' ? percentile(histogram, share, numberOf(max)) : null),
  };
}

export const FORMULAS = {
  ...PLAIN,
  ...Object.fromEntries(
    Object.entries(DISTRIBUTED).flatMap(([measure, name]) =>
      STATISTICS.map((statistic) => [`${measure}.${statistic}`, statisticOf(name, statistic)]),
    ),
  ),
} as Record<Measure, Formula>;
