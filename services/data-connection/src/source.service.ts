import { Injectable } from '@nestjs/common';
import { Catalog, CatalogWatcher, ConnectionSpec } from '@weir/catalog';
import { toWeirError, WeirError } from '@weir/errors';
import { groupBy } from '@weir/collections';
import { KafkaCluster, TopicConfig, TopicDescription } from '@weir/kafka';
import { topicsOf } from '@weir/reading';
import { Clusters, Loop, Loops, ServiceContext } from '@weir/service-kit';
import { TopicConfigs } from './topic-configs';

/** One topic of one connection, as Kafka last described it. */
export interface Source {
  connection: ConnectionSpec;
  /** Empty for a pattern whose cluster has never answered. */
  topic: string;
  /** Kept through a fault, so that reading goes on wherever brokers still answer. */
  found?: { cluster: KafkaCluster; description: TopicDescription; config?: TopicConfig };
  fault?: WeirError;
}

interface ClusterState {
  loop: Loop;
  sources: Source[];
  /** The connections that Kafka answered for, when last asked. */
  listed: ConnectionSpec[];
  /** The catalog that `sources` follows. */
  catalog?: Catalog;
}

const LOOK_EVERY_MS = 5_000;
const LOOK_AGAIN_MS = 1_000;

/** Finds the topics and partitions that the catalog's connections name, and follows their leaders. */
@Injectable()
export class SourceService {
  private readonly byCluster = new Map<string | undefined, ClusterState>();
  private readonly configs = new Map<KafkaCluster, TopicConfigs>();
  private refreshedAtMs = 0;
  private readonly listeners: (() => void)[] = [];

  constructor(
    private readonly catalog: CatalogWatcher,
    private readonly clusters: Clusters,
    private readonly context: ServiceContext,
    private readonly loops: Loops,
  ) {
    catalog.onChange(() => this.refresh());
  }

  get current(): Source[] {
    return [...this.byCluster.values()].flatMap(({ sources }) => sources);
  }

  /** The connections whose topics are known just now, also those whose pattern matches none. */
  get listed(): { connection: ConnectionSpec; sources: Source[] }[] {
    const sources = groupBy(this.current, ({ connection }) => connection);
    return [...this.byCluster.values()].flatMap(({ listed }) =>
      listed.map((connection) => ({ connection, sources: sources.get(connection) ?? [] })),
    );
  }

  /** Whether Kafka, asked for the connection as it now stands, answered and did not have the topic. */
  lacks({ connection: name, topic }: { connection: string; topic: string }): boolean {
    const { current } = this.catalog;
    const state = this.byCluster.get(current.connections.get(name)?.cluster);
    return (
      state?.catalog === current &&
      !state.sources.some((source) => source.connection.name === name && (source.topic === topic || source.fault))
    );
  }

  /** Looks again soon, but not so soon that a lasting fault keeps the brokers busy. */
  doubt(): void {
    if (Date.now() - this.refreshedAtMs >= LOOK_AGAIN_MS) this.refresh();
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Each cluster has a loop of its own, so that one which is down delays no other. */
  private refresh(): void {
    this.refreshedAtMs = Date.now();
    for (const { cluster } of this.catalog.current.connections.values()) {
      if (this.byCluster.has(cluster)) continue;
      const loop = this.loops.every('find topics', LOOK_EVERY_MS, () => this.update(cluster, state));
      const state: ClusterState = { loop, sources: [], listed: [] };
      this.byCluster.set(cluster, state);
    }
    for (const { loop } of this.byCluster.values()) loop.wake();
  }

  private async update(clusterName: string | undefined, state: ClusterState): Promise<number | undefined> {
    const catalog = this.catalog.current;
    Object.assign(state, { catalog, ...(await this.look(clusterName)) });
    for (const listener of this.listeners) listener();
    return state.sources.some(({ fault }) => fault) ? LOOK_AGAIN_MS : undefined;
  }

  private async look(clusterName: string | undefined): Promise<Pick<ClusterState, 'sources' | 'listed'>> {
    const connections = [...this.catalog.current.connections.values()].filter(({ cluster }) => cluster === clusterName);
    try {
      const sources = connections.length === 0 ? [] : await this.describe(this.clusters.get(clusterName), connections);
      return { sources, listed: connections };
    } catch (error) {
      const before = groupBy(this.byCluster.get(clusterName)?.sources ?? [], ({ connection }) => connection.name);
      const sources = connections.flatMap((connection) => {
        const known = before.get(connection.name) ?? [];
        const topics = topicsOf(
          connection.topics,
          known.map(({ topic }) => topic),
          this.context.settings.namespace,
        );
        return (topics.length > 0 ? topics : ['']).map((topic) => ({
          connection,
          topic,
          found: known.find((source) => source.topic === topic)?.found,
          fault: toWeirError(error),
        }));
      });
      return { sources, listed: [] };
    }
  }

  private async describe(cluster: KafkaCluster, connections: ConnectionSpec[]): Promise<Source[]> {
    const existing = connections.some(({ topics }) => topics.kind === 'pattern') ? await cluster.listTopics() : [];
    const wanted = connections.flatMap((connection) =>
      topicsOf(connection.topics, existing, this.context.settings.namespace).map((topic) => ({ connection, topic })),
    );
    const names = [...new Set(wanted.map(({ topic }) => topic))];
    const descriptions = await cluster.describeTopics(names);
    const configs = this.configs.get(cluster) ?? new TopicConfigs();
    this.configs.set(cluster, configs);
    await configs.refresh(cluster, descriptions);
    return wanted.map((source) => {
      const description = descriptions.get(source.topic) ?? {
        fault: new WeirError('topic_missing', `There is no topic ${source.topic}`),
      };
      return 'fault' in description
        ? { ...source, ...description }
        : { ...source, found: { cluster, description, config: configs.get(source.topic) } };
    });
  }
}
