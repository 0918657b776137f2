import type { ConnectionSpec } from '@weir/catalog';
import type { WeirError } from '@weir/errors';
import type { KafkaCluster, TopicConfig } from '@weir/kafka';
import type { Backlog, Fence, LogIdentity, LogTrace, PartitionId } from '@weir/ledger';
import type { Sorter } from '@weir/sorting';

/** Where a partition is read from, as its topic was last described. */
export interface Placement {
  connection: ConnectionSpec;
  cluster: KafkaCluster;
  leaderEpoch: number;
  topicId: string | null;
  config?: TopicConfig;
}

/** A position that this replica has taken over. It is thrown away at any doubt, and read again from the ledger. */
export interface Claim {
  /** As the sorter was made for it. */
  connection: ConnectionSpec;
  position: Fence & LogTrace;
  sorter: Pick<Sorter, 'sort'>;
  /** When the position last moved or was at the end of the log. */
  readAtMs: number | null;
  backlog: Backlog | null;
  /** The log that the position was last found to count in. */
  verified?: LogIdentity;
  /** Since its last batch was found unchanged, the broker has answered until then with no long silence. */
  watchedUntilMs?: number;
}

const MAX_RETRY_MS = 2_000;

/** This replica's state for one partition. */
export class PartitionReader {
  claim?: Claim;
  /** A lane is at work on it. */
  fetching = false;
  /** The last stable offset, as last fetched. */
  endOffset?: number;
  /** Set while its attempts fail. */
  trouble?: { fault: WeirError; sinceMs: number };
  private retryAtMs = 0;

  constructor(readonly id: PartitionId, readonly key: string, public placement: Placement) {}

  isDue(nowMs: number): boolean {
    return !this.fetching && nowMs >= this.retryAtMs;
  }

  /** Waits as long again as the trouble has lasted, so a passing fault costs little and a lasting one is not hammered. */
  fail(fault: WeirError, nowMs = Date.now()): void {
    this.trouble = { fault, sinceMs: this.trouble?.sinceMs ?? nowMs };
    this.retryAtMs = nowMs + Math.min(Math.max(nowMs - this.trouble.sinceMs, 100), MAX_RETRY_MS);
  }
}
