import { Injectable } from '@nestjs/common';
import { CatalogWatcher } from '@weir/catalog';
import { WeirError } from '@weir/errors';
import { Fetched, KafkaCluster, orThrow, Outcome, TopicDescription } from '@weir/kafka';
import type { Halt, LogIdentity } from '@weir/ledger';
import { judgeLog, lastBatchDiffers, offsetsAt, rewrittenLog, tombstonesAtRisk } from '@weir/reading';
import { tablesOf } from '@weir/sorting';
import type { Claim, PartitionReader } from './partition-reader';

/** What one fetch returned for one partition. */
export interface Answer {
  reader: PartitionReader;
  claim: Claim;
  outcome: Outcome<Fetched>;
}

/** No broker restarts within this time. */
const SHORT_SILENCE_MS = 2_000;
/** Kafka's own default. A topic whose configuration may not be read is taken to be compacted so. */
const DEFAULT_DELETE_RETENTION_MS = 86_400_000;

type Topics = Map<string, Outcome<TopicDescription>>;

export const hasRecords = ({ outcome }: Answer): boolean =>
  'run' in outcome && outcome.run.toOffset > outcome.run.fromOffset;
const faultCode = ({ outcome }: Answer): string | undefined => ('fault' in outcome ? outcome.fault.code : undefined);
const isOutOfRange = (answer: Answer): boolean =>
  ['topic_expired', 'topic_truncated'].includes(faultCode(answer) ?? '');

/** Checks that what a fetch returned continues the log that the position was read from. */
@Injectable()
export class LogInspector {
  constructor(private readonly catalog: CatalogWatcher) {}

  /** A fetch names no topic id, so the topics are described after it: what came before a match came from that log. */
  async describe(cluster: KafkaCluster, answers: Answer[]): Promise<Topics> {
    const names = new Set(answers.filter(needsCheck).map(({ reader }) => reader.id.topic));
    return names.size === 0 ? new Map() : cluster.describeTopics([...names]);
  }

  /** Returns why the partition must stop for good, if it must. Throws a fault that may pass. */
  async inspect(answer: Answer, topics: Topics): Promise<Halt | undefined> {
    const halt = await this.checkIdentity(answer, topics);
    return halt ?? (await checkLastBatch(answer)) ?? (hasRecords(answer) ? this.tombstoneRisk(answer) : undefined);
  }

  private async checkIdentity(answer: Answer, topics: Topics): Promise<Halt | undefined> {
    const { reader, claim } = answer;
    const topic = topics.get(reader.id.topic);
    if (!topic || !needsCheck(answer)) return undefined;
    const found = identityOf(reader, orThrow<TopicDescription>(topic));
    if (isOutOfRange(answer) || !isSame(found, claim.verified)) {
      const halt = await judge(answer, found);
      if (halt) return halt;
      // An offset that was out of range and is no longer met a new leader that was still catching up.
      if ('fault' in answer.outcome) throw new WeirError('kafka_leader_unavailable', answer.outcome.fault.message);
      claim.verified = found;
    }
    return undefined;
  }

  private tombstoneRisk({ reader, claim }: Answer): Halt | undefined {
    const { config, connection } = reader.placement;
    const behindSinceMs = claim.backlog?.sinceMs ?? claim.readAtMs;
    if (config?.compacted === false || behindSinceMs === null) return undefined;
    const keyed = tablesOf(connection).some((table) => this.catalog.current.tables.get(table)?.key.length);
    return keyed
      ? tombstonesAtRisk(
          claim.position,
          Date.now() - behindSinceMs,
          config?.deleteRetentionMs ?? DEFAULT_DELETE_RETENTION_MS,
        )
      : undefined;
  }
}

/**
 * A sole replica can lose its unsynced end in a power cut and come back in the same leader epoch. So after a silence,
 * the first new records count only if the batch before them is still the one that was read.
 */
async function checkLastBatch(answer: Answer): Promise<Halt | undefined> {
  const { reader, claim, outcome } = answer;
  if ('fault' in outcome) return undefined;
  const { cluster } = reader.placement;
  const { topic, partition, nextOffset, lastChecksum } = claim.position;
  const watched = Date.now() - (claim.watchedUntilMs ?? 0) < SHORT_SILENCE_MS;
  if (!watched && lastChecksum !== null && outcome.logStartOffset < nextOffset) {
    if (!hasRecords(answer)) return undefined;
    const last = await cluster.fetchRange(topic, partition, nextOffset - 1, nextOffset, 1).catch((error: Error) => {
      // If retention has just taken it, the next fetch will say so.
      throw new WeirError('kafka_error', error.message);
    });
    if (lastBatchDiffers(last, claim.position)) return rewrittenLog(claim.position);
  }
  claim.watchedUntilMs = Date.now();
  return undefined;
}

function needsCheck(answer: Answer): boolean {
  if ('fault' in answer.outcome) return isOutOfRange(answer);
  const { cluster, topicId, leaderEpoch } = answer.reader.placement;
  return hasRecords(answer) || !isSame({ clusterId: cluster.clusterId, topicId, leaderEpoch }, answer.claim.verified);
}

function identityOf({ id, placement }: PartitionReader, topic: TopicDescription): LogIdentity {
  const leaderEpoch = topic.partitions.find(({ partition }) => partition === id.partition)?.leaderEpoch ?? -1;
  return { clusterId: placement.cluster.clusterId, topicId: topic.id ?? null, leaderEpoch };
}

async function judge(answer: Answer, found: LogIdentity): Promise<Halt | undefined> {
  const { reader, claim, outcome } = answer;
  const { cluster } = reader.placement;
  const { topic, partition, leaderEpoch } = claim.position;
  const offsetAt = async (point: 'earliest' | 'latest'): Promise<number> =>
    (await offsetsAt(cluster, [reader.id], point))[0].offset;
  const elected = leaderEpoch !== null && leaderEpoch >= 0 && (found.leaderEpoch ?? -1) > leaderEpoch;
  return judgeLog(claim.position, {
    ...found,
    startOffset: 'run' in outcome ? outcome.logStartOffset : await offsetAt('earliest'),
    endOffset: 'run' in outcome ? outcome.highWatermark : await offsetAt('latest'),
    pastEnd: faultCode(answer) === 'topic_truncated',
    epochEndOffset: elected ? await cluster.endOfEpoch(topic, partition, leaderEpoch) : undefined,
  });
}

function isSame(one: LogIdentity, other: LogIdentity | undefined): boolean {
  return one.clusterId === other?.clusterId && one.topicId === other.topicId && one.leaderEpoch === other.leaderEpoch;
}
