import type { StartSpec } from '@weir/catalog';
import { WeirError } from '@weir/errors';
import { KafkaCluster, LogPoint, orThrow, PartitionOffset, TopicPartition } from '@weir/kafka';
import type { AppliedStart } from '@weir/ledger';

/** `start` applies once. This is what it means for a topic with no position, given its connection's earlier starts. */
export function startOf(topic: string, start: StartSpec, applied: AppliedStart[]): StartSpec {
  const first = applied.find(({ pattern, topics }) =>
    pattern ? new RegExp(pattern).test(topic) : topics.includes(topic),
  );
  if (!first) return start;
  if (!first.topics.includes(topic)) return { kind: 'earliest' };
  // Its end could not be found then, and its end now would skip all that has come since.
  return first.latest && start.kind === 'latest' ? { kind: 'time', timeMs: Math.floor(first.appliedAtMs) } : start;
}

/** The offsets that `start` means for partitions of one topic. One that its group or list leaves out is read whole. */
export async function resolveStart(
  cluster: KafkaCluster,
  topic: string,
  partitions: number[],
  start: StartSpec,
): Promise<PartitionOffset[]> {
  const logs = partitions.map((partition) => ({ topic, partition }));
  if (start.kind === 'time') return offsetsAt(cluster, logs, { timeMs: start.timeMs });
  if (start.kind !== 'group' && start.kind !== 'offsets') return offsetsAt(cluster, logs, start.kind);

  const all = start.kind === 'group' ? await finalOffsets(cluster, start.group) : start.offsets;
  const named = new Map(
    all.filter((each) => (each.topic ?? topic) === topic).map((each) => [each.partition, each.offset]),
  );
  if (named.size === 0) {
    throw new WeirError(
      'start_unknown',
      `${start.kind === 'group' ? `Group ${start.group}` : '`start`'} has no offsets for ${topic}`,
    );
  }
  return (await offsetsAt(cluster, logs, 'earliest')).map((log) => ({
    ...log,
    offset: named.get(log.partition) ?? log.offset,
  }));
}

export async function offsetsAt(
  cluster: KafkaCluster,
  logs: TopicPartition[],
  point: LogPoint,
): Promise<PartitionOffset[]> {
  const answers = await cluster.listOffsets(logs, point);
  return logs.map(({ topic, partition }, index) => ({
    topic,
    partition,
    offset: orThrow<{ offset: number }>(answers[index]).offset,
  }));
}

async function finalOffsets(cluster: KafkaCluster, group: string): Promise<PartitionOffset[]> {
  if (await cluster.groupIsActive(group)) throw new WeirError('group_active', `Group ${group} still has members`);
  return cluster.groupOffsets(group);
}
