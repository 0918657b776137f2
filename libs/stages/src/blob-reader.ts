import type { Session } from '@weir/database';
import { toWeirError, WeirError } from '@weir/errors';
import { KafkaCluster, orThrow, TopicDescription } from '@weir/kafka';
import type { Parcel } from '@weir/landing';
import { takeBodies, unpackBody, WaitingBlob } from '@weir/ledger';
import { Clusters, offsetsAt } from '@weir/reading';
import { Run, summarizeRun } from '@weir/records';

/** Kafka no longer has what a blob was staged from. */
export class LostBlob extends Error {
  constructor(readonly blob: WaitingBlob, readonly fault: WeirError) {
    super(fault.message);
  }
}

/** Copied bodies are taken together up to this size, to spare round trips. */
const GROUP_BYTES = 4 * 1024 * 1024;

const RESUME =
  'Run `weir resume` to accept the gap. Keep the retention of the topic longer than any table may stand still.';

/** The one reader of blobs' bodies, wherever they wait. */
export class BlobReader {
  constructor(private readonly clusters: Clusters) {}

  /** Yields the blobs in order, one in memory at a time while the next comes from Kafka. Copied bodies are deleted. */
  async *parcels(session: Session, blobs: WaitingBlob[]): AsyncIterable<Parcel> {
    let bodies = new Map<number, Buffer>();
    let ahead: Promise<Run> | undefined;
    for (const [index, blob] of blobs.entries()) {
      const fetching = ahead ?? this.prefetch(blob);
      if (!fetching && !bodies.has(blob.id)) bodies = await takeBodies(session, nextCopied(blobs, index));
      const run = fetching ? await fetching : copiedRun(blob, bodies.get(blob.id));
      ahead = this.prefetch(blobs[index + 1]);
      const { connection, topic, partition, source, verdicts } = blob;
      yield {
        ...source,
        connection,
        topic: topic ?? '',
        partition: partition ?? 0,
        verdicts: verdicts ?? undefined,
        run,
        ownsBuffer: true,
        nextIsFree: ahead !== undefined || bodies.has(blobs[index + 1]?.id),
      };
    }
  }

  /** What retention has left of a blob, if anything. */
  async rest(blob: WaitingBlob): Promise<Run | undefined> {
    const { cluster, topic, partition } = this.logOf(blob);
    const [{ offset }] = await offsetsAt(cluster, [{ topic, partition }], 'earliest');
    if (offset >= blob.toOffset) return undefined;
    // Until the retry, retention moving on again is a passing fault.
    return cluster
      .fetchRange(topic, partition, offset, blob.toOffset)
      .catch((error) => Promise.reject(new WeirError('kafka_error', error.message)));
  }

  private prefetch(blob: WaitingBlob | undefined): Promise<Run> | undefined {
    const fetching = blob?.source.kafka && this.fetch(blob);
    // If the landing fails first, nobody awaits this.
    fetching?.catch(() => undefined);
    return fetching;
  }

  private async fetch(blob: WaitingBlob): Promise<Run> {
    const { cluster, topic, partition } = this.logOf(blob);
    const fetched = await cluster
      .fetchRange(topic, partition, blob.fromOffset, blob.toOffset, blob.bytes)
      .catch(toWeirError);
    // Equal offsets and checksums prove the records equal, whatever became of the topic.
    if (!(fetched instanceof WeirError) && (await summarizeRun(fetched)).fingerprint === blob.source.kafka?.fingerprint)
      return fetched;

    const { id } = orThrow<TopicDescription>((await cluster.describeTopics([topic])).get(topic) as TopicDescription);
    const range = `offsets ${blob.fromOffset} to ${blob.toOffset - 1} of ${topic}:${partition}`;
    if (cluster.clusterId !== blob.source.kafka?.clusterId) {
      // Most likely a mistake in the settings, and then the events are still where they were.
      throw new WeirError(
        'cluster_changed',
        `The waiting ${range} are in cluster ${blob.source.kafka?.clusterId}, not ${cluster.clusterId}`,
        {
          cure: 'Point the settings back at that cluster and run `weir resume`.',
        },
      );
    }
    const recreated = (id ?? null) !== blob.source.kafka.topicId;
    // A topic that was made again and is still short looks like a leader that is catching up.
    if (!recreated && fetched instanceof WeirError && fetched.recovery !== 'pause') throw fetched;
    const code = recreated ? 'topic_recreated' : fetched instanceof WeirError ? fetched.code : 'topic_truncated';
    throw new LostBlob(
      blob,
      new WeirError(code, `Kafka lost or changed ${range} while they waited to land`, { cure: RESUME }),
    );
  }

  private logOf({ source, topic, partition }: WaitingBlob): {
    cluster: KafkaCluster;
    topic: string;
    partition: number;
  } {
    return { cluster: this.clusters.get(source.kafka?.cluster), topic: topic ?? '', partition: partition ?? 0 };
  }
}

function nextCopied(blobs: WaitingBlob[], from: number): number[] {
  const ids: number[] = [];
  for (let index = from, bytes = 0; index < blobs.length && bytes < GROUP_BYTES; index++) {
    if (blobs[index].source.kafka) continue;
    ids.push(blobs[index].id);
    bytes += blobs[index].bytes;
  }
  return ids;
}

function copiedRun({ id, fromOffset, toOffset }: WaitingBlob, body: Buffer | undefined): Run {
  if (!body) throw new WeirError('body_missing', `Blob ${id} has no body`);
  return { bytes: unpackBody(body), fromOffset, toOffset, aborted: [] };
}
