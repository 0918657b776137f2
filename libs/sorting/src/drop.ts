import type { RecordCursor } from '@weir/records';
import type { SortedDrop } from './sorted';

/** A drop of one of the current record's events. */
export function dropFrom(
  record: RecordCursor,
  event: Omit<SortedDrop, 'offset' | 'timestampMs' | 'key' | 'headers'>,
): SortedDrop {
  const { offset, timestampMs } = record;
  return { ...event, offset, timestampMs, key: record.key(), headers: record.headers() };
}
