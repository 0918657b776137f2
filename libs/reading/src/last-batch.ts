import type { Fence, LogTrace } from '@weir/ledger';
import { BatchWalker, Run } from '@weir/records';

type LastBatch = Pick<LogTrace, 'leaderEpoch' | 'lastChecksum'>;

/** The attribute of a batch in which the log cleaner has noted when its tombstones expire. */
const DELETE_HORIZON = 0x40;

/** The log cleaner changes a batch in these two ways only. Each replica has its own, so such a checksum proves nothing. */
const isCleaned = (batch: BatchWalker): boolean =>
  batch.recordCount < batch.nextOffset - batch.baseOffset || (batch.attributes & DELETE_HORIZON) !== 0;

/** Of the run's last batch before `toOffset`. The end of its epoch later tells whether it survived an election. */
export function lastBatchOf({ bytes }: Run, toOffset: number): LastBatch {
  const last: LastBatch = { leaderEpoch: null, lastChecksum: null };
  for (const batch = new BatchWalker(bytes, []); batch.next() && batch.baseOffset < toOffset; ) {
    last.leaderEpoch = batch.leaderEpoch;
    last.lastChecksum = isCleaned(batch) ? null : batch.crc;
  }
  return last;
}

/** Whether the run, fetched for the offset before the position, has another batch than was read there. */
export function lastBatchDiffers(run: Run, position: Pick<Fence & LogTrace, 'nextOffset' | 'lastChecksum'>): boolean {
  const { lastChecksum } = lastBatchOf(run, position.nextOffset);
  return lastChecksum !== null && lastChecksum !== position.lastChecksum;
}
