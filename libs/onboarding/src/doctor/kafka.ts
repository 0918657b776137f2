import type { ConnectionSpec } from '@weir/catalog';
import { formatDuration } from '@weir/config';
import { KafkaCluster, promptTopics, TopicConfig } from '@weir/kafka';
import { FieldReader } from '@weir/rows';
import type { Settings } from '@weir/settings';
import { visitEvents } from '../events';
import { Sample, sampleTopic, topicNames } from '../sample';
import type { Report } from './finding';

const SHORT_RETENTION_MS = 86_400_000;
const RECORDS_TO_READ = 40;

export async function examineCluster(cluster: KafkaCluster, namespace: string, report: Report): Promise<string> {
  const topics = [...(await cluster.describeTopics(promptTopics(namespace)))];
  const faults = topics.flatMap(([, topic]) => ('fault' in topic ? [topic.fault] : []));
  const refusal = faults.find(({ code }) => code !== 'topic_missing');
  if (refusal) report('error', refusal.message, refusal.cure);
  const missing = topics.filter(([, topic]) => 'fault' in topic).map(([name]) => name);
  return `cluster ${cluster.clusterId}${missing.length > 0 ? `; Weir will create ${missing.join(', ')}` : ''}`;
}

/** Really reads each topic, which proves the rights on it, its codec and its registry. */
export async function examineConnection(
  cluster: KafkaCluster,
  connection: ConnectionSpec,
  { settings, hasStarted }: { settings: Settings; hasStarted: boolean },
  report: Report,
): Promise<string> {
  const topics = await topicNames(cluster, connection.topics);
  if (topics.length === 0) report('warning', 'No topic matches its pattern', 'The pattern must match whole names.');
  const configs = await cluster.topicConfigs(topics);
  for (const topic of topics) {
    await examineEvents(await sampleTopic(cluster, topic, RECORDS_TO_READ), connection, settings, report);
    examineConfig(topic, configs.get(topic), connection, report);
  }
  if (connection.start.kind === 'group' && !hasStarted) {
    const { group } = connection.start;
    const isActive = await cluster.groupIsActive(group);
    if (isActive) {
      report(
        'warning',
        `The group ${group} is still active, and Weir will not start until it stops`,
        'Stop its consumers.',
      );
    }
    // Kafka Connect commits once a minute, and as it stops.
    if (!isActive && !(await cluster.groupOffsets(group)).some(({ topic }) => topics.includes(topic))) {
      report(
        'error',
        `The group ${group} has no offsets for these topics`,
        "Check its name. A connector's is connect-NAME.",
      );
    }
  }
  return `can read ${topics.length === 1 ? topics[0] : `${topics.length} topics`}`;
}

async function examineEvents(
  samples: Sample[],
  connection: ConnectionSpec,
  settings: Settings,
  report: Report,
): Promise<void> {
  // A topic of notices holds no events itself.
  if (connection.notices) return;
  const reader = new FieldReader(['$'], connection.envelope);
  const faults: string[] = [];
  let [events, aheadMs] = [0, 0];
  await visitEvents(samples, connection.format, settings.registries, (event) => {
    const fault = reader.read(event);
    if (fault) faults.push(fault.message);
    events++;
    aheadMs = Math.max(aheadMs, event.record.timestampMs - Date.now());
  });
  if (faults.length * 2 > events) {
    const message = `${faults.length} of ${events} events sampled from ${samples[0].topic} cannot be read: ${faults[0]}`;
    report('error', message, 'Correct `format` and `envelope`. `weir init --topic` detects them.');
  }
  if (aheadMs > 60_000) {
    const message = `${samples[0].topic} has records stamped ${formatDuration(
      Math.round(aheadMs / 60_000) * 60_000,
    )} in the future`;
    report(
      'warning',
      message,
      "Correct the producer's clock, or set the topic's message.timestamp.type to LogAppendTime.",
    );
  }
}

function examineConfig(
  topic: string,
  config: TopicConfig | undefined,
  connection: ConnectionSpec,
  report: Report,
): void {
  if (config?.timestampType === undefined) {
    const message = `Weir cannot see whether ${topic} is compacted, so it copies every event through PostgreSQL twice`;
    report('warning', message, 'Grant DescribeConfigs on the topic.');
  }
  if (config?.retentionMs !== undefined && config.retentionMs < SHORT_RETENTION_MS) {
    const message = `${topic} keeps events for only ${formatDuration(
      config.retentionMs,
    )}, and a longer outage loses them`;
    report('warning', message, 'Raise retention.ms above the longest outage that you want to survive.');
  }
  if (config?.timestampType === 'CreateTime') {
    // Without a time policy nothing is judged by it, so it is worth knowing but no risk.
    report(
      connection.eventTime ? 'warning' : 'note',
      `${topic} carries the producer's timestamp (CreateTime) as arrival time, so a slow producer or a wrong clock never looks late or early`,
      "For the broker's clock, set the topic's message.timestamp.type to LogAppendTime.",
    );
  }
}
