import { formatDuration } from '@weir/config';
import { WeirError } from '@weir/errors';
import type { Fence, Halt, LogIdentity } from '@weir/ledger';

export interface LogFacts extends LogIdentity {
  startOffset: number;
  endOffset: number;
  /** The broker said that the position lies past the end. An end offset alone can lag after an election. */
  pastEnd: boolean;
  /** Where the position's leader epoch ends in this log. */
  epochEndOffset?: number;
}

/** Decides whether a position still counts in the log that the broker has now. */
export function judgeLog(position: Fence & LogIdentity, log: LogFacts): Halt | undefined {
  const { nextOffset } = position;
  const where = `${position.topic}:${position.partition}`;
  const numbers = `Weir stood at offset ${nextOffset}, and the log now runs from ${log.startOffset} to ${log.endOffset}`;
  const anotherLog = { gap: { fromOffset: nextOffset, toOffset: null }, resumeOffset: log.startOffset };
  const startOver = 'Run `weir resume` to read the new log from its start, or choose an offset with `weir seek`.';

  if (differ(position.clusterId, log.clusterId)) {
    const message = `${where} is now in cluster ${log.clusterId}, not ${position.clusterId}. ${numbers}`;
    return { fault: new WeirError('cluster_changed', message), ...anotherLog };
  }
  // Without topic ids: only an election can shorten a log, and an election raises the epoch.
  const shrankUnelected =
    log.pastEnd && !(position.topicId && log.topicId) && (log.leaderEpoch ?? Infinity) <= (position.leaderEpoch ?? -1);
  if (differ(position.topicId, log.topicId) || shrankUnelected) {
    return {
      fault: new WeirError('topic_recreated', `${where} was deleted and made again. ${numbers}`, { cure: startOver }),
      ...anotherLog,
    };
  }
  const sharedUntil = Math.min(log.epochEndOffset ?? Infinity, log.pastEnd ? log.endOffset : Infinity);
  if (sharedUntil < nextOffset) {
    const cure = `Run \`weir resume\` to go on from offset ${sharedUntil}. Rows from the lost records stay in the table.`;
    const fault = new WeirError(
      'topic_truncated',
      `${where} lost its records from offset ${sharedUntil} on. ${numbers}`,
      { cure },
    );
    return { fault, gap: { fromOffset: sharedUntil, toOffset: nextOffset }, resumeOffset: sharedUntil };
  }
  if (log.startOffset > nextOffset) {
    const message = `Kafka deleted offsets ${nextOffset} to ${log.startOffset - 1} of ${where} before Weir read them`;
    const cure = `Run \`weir resume\` to accept the gap and go on from offset ${log.startOffset}, and lengthen the topic's retention.`;
    return {
      fault: new WeirError('topic_expired', message, { cure }),
      gap: { fromOffset: nextOffset, toOffset: log.startOffset },
      resumeOffset: log.startOffset,
    };
  }
  return undefined;
}

/** For a log whose record before the position is another than was read there. Nothing tells where the two logs part. */
export function rewrittenLog({ topic, partition, nextOffset }: Fence): Halt {
  const message = `${topic}:${partition} lost its last records, and others have taken their offsets, up to ${
    nextOffset - 1
  } at least`;
  const cure =
    'Run `weir seek` to the time at which the broker came back, to load those others, or `weir resume` to go on without them.';
  const fault = new WeirError('topic_truncated', message, { cure });
  return { fault, gap: { fromOffset: nextOffset - 1, toOffset: nextOffset }, resumeOffset: nextOffset };
}

/** Below this, the pause between two fetches would count as lag. The log cleaner rests for longer. */
const MIN_BEHIND_MS = 5_000;

/**
 * Compaction removes an old tombstone with no error, so a keyed table that lags may miss a delete. The cleaner keeps a
 * tombstone for `deleteRetentionMs` from the pass that removes its key's older records. A tombstone that matters follows
 * a record that was read, so its time starts no sooner than it was written, and no sooner than reading began.
 */
export function tombstonesAtRisk(position: Fence, behindMs: number, deleteRetentionMs: number): Halt | undefined {
  if (behindMs <= Math.max(deleteRetentionMs, MIN_BEHIND_MS)) return undefined;
  const waited = formatDuration(Math.round(behindMs / 1000) * 1000);
  const kept = formatDuration(deleteRetentionMs);
  const message = `Records of ${position.topic}:${position.partition} went unread for ${waited}, and it keeps tombstones for only ${kept}`;
  const cure =
    'Empty the table and `weir seek` to the earliest offset, or run `weir resume` to accept that deleted rows may remain.';
  return { fault: new WeirError('tombstones_expired', message, { cure }), resumeOffset: position.nextOffset };
}

const differ = (stored: string | null, found: string | null): boolean =>
  stored !== null && found !== null && stored !== found;
