import type { Catalog, ConnectionSpec } from '@weir/catalog';
import { groupBy } from '@weir/collections';
import type { Database, Queryable } from '@weir/database';
import { toWeirError, WeirError } from '@weir/errors';
import {
  AppliedStart,
  createPositions,
  NewPosition,
  partitionKey,
  recordStart,
  setPositionsActive,
  StoredPosition,
} from '@weir/ledger';
import { resolveStart, startOf } from '@weir/reading';
import type { Source } from './source.service';

/**
 * Gives a position to every partition that has none, and returns the faults of the sources that could not be given
 * theirs. A connection's are written at once, so completeness never rests on only some of its partitions.
 */
export async function openPositions(
  database: Database,
  listed: { connection: ConnectionSpec; sources: Source[] }[],
  starts: AppliedStart[],
  stored: Map<string, StoredPosition>,
): Promise<{ changed: boolean; faults: Map<Source, WeirError> }> {
  const faults = new Map<Source, WeirError>();
  const startsOf = groupBy(starts, ({ connection }) => connection);
  let changed = false;
  for (const { connection, sources } of listed) {
    const applied = startsOf.get(connection.name) ?? [];
    const due = dueStart(connection, sources, applied);
    const opened: NewPosition[] = [];
    for (const source of sources) {
      try {
        opened.push(...(await lackingPositions(source, applied, stored)));
      } catch (error) {
        faults.set(source, toWeirError(error));
      }
    }
    if (due) await recordStart(database, due, applied.length, opened);
    else if (opened.length > 0) await createPositions(database, opened);
    changed ||= due !== undefined || opened.length > 0;
  }
  return { changed, faults };
}

/** `start` is applied to a pattern when it is new, even if it matches nothing, and to a list when a topic joins it. */
function dueStart(connection: ConnectionSpec, sources: Source[], applied: AppliedStart[]): AppliedStart | undefined {
  const pattern = connection.topics.kind === 'pattern' ? connection.topics.pattern.source : null;
  const topics = sources.map(({ topic }) => topic);
  const started = new Set(pattern ? [] : applied.flatMap((start) => start.topics));
  if (pattern ? applied.some((start) => start.pattern === pattern) : topics.every((topic) => started.has(topic)))
    return undefined;
  return {
    connection: connection.name,
    pattern,
    topics,
    latest: connection.start.kind === 'latest',
    appliedAtMs: Date.now(),
  };
}

async function lackingPositions(
  { connection, topic, found, fault }: Source,
  applied: AppliedStart[],
  stored: Map<string, StoredPosition>,
): Promise<NewPosition[]> {
  const lacks = (partition: number): boolean =>
    !stored.has(partitionKey({ connection: connection.name, topic, partition }));
  // The end of a topic that does not exist yet is its very start. Stored now, that holds whenever the topic is next seen.
  if (fault?.code === 'topic_missing' && connection.start.kind === 'latest' && lacks(0)) {
    return [{ connection: connection.name, topic, partition: 0, offset: 0, clusterId: null, topicId: null }];
  }
  if (!found || fault) return [];
  const { cluster, description } = found;
  const lacking = description.partitions.map(({ partition }) => partition).filter(lacks);
  if (lacking.length === 0) return [];
  // All that a partition holds when it joins a topic came after that topic's start.
  const start =
    lacking.length < description.partitions.length
      ? ({ kind: 'earliest' } as const)
      : startOf(topic, connection.start, applied);
  const identity = { connection: connection.name, clusterId: cluster.clusterId, topicId: description.id ?? null };
  return (await resolveStart(cluster, topic, lacking, start)).map((log) => ({ ...log, ...identity }));
}

/** Retires the positions in topics that their connection no longer reads, and brings back those that it reads again. */
export async function retirePositions(
  database: Queryable,
  catalog: Catalog,
  stored: StoredPosition[],
  isGone: (position: StoredPosition) => boolean,
): Promise<void> {
  const isRead = (position: StoredPosition): boolean => {
    const topics = catalog.connections.get(position.connection)?.topics;
    return topics?.kind === 'pattern'
      ? topics.pattern.test(position.topic) && !isGone(position)
      : topics?.names.includes(position.topic) ?? false;
  };
  const changed = stored.filter((position) => position.active !== isRead(position));
  await setPositionsActive(
    database,
    changed.filter(({ active }) => active),
    false,
  );
  await setPositionsActive(
    database,
    changed.filter(({ active }) => !active),
    true,
  );
}
