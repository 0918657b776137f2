import type { Database, Queryable } from '@weir/database';
import type { Sorted } from '@weir/sorting';
import { insertBlobs, NewBlob, Reading } from '../blobs';
import { CountDeltas } from '../counts';
import { insertDeadLetters } from '../dead-letters';
import {
  Backlog,
  Fence,
  fencesJson,
  LOCKED_POSITIONS,
  LogTrace,
  PARTITION_COLUMNS,
  PartitionId,
  partitionKey,
  samePartition,
} from '../positions';
import { fromMs, fromUs, knownTimeMs, REPEATABLE_STEP } from '../step';

/** What one fetch brought for one partition. */
export interface Advance {
  from: Fence;
  toOffset: number;
  endOffset: number;
  backlog?: Backlog | null;
  identity: LogTrace;
  reading: Omit<Reading, 'split'>;
  sorted: Omit<Sorted, 'blobs'>;
  blobs: Omit<NewBlob, keyof PartitionId | 'completeBefore'>[];
}

/**
 * Records a fetch in one transaction: blobs, dead letters, counts, positions and watermarks. Returns the advances that
 * took effect, each with its revision raised by one. The rest came from a stale position and changed nothing.
 */
export function stage<Each extends Advance>(database: Database, advances: Each[]): Promise<Each[]> {
  return database.transaction(async (session) => {
    const watermarksBefore = await advancePositions(session, advances);
    const accepted = advances.filter(({ from }) => watermarksBefore.has(partitionKey(from)));
    const counts = new CountDeltas();
    const blobs = accepted.flatMap(({ from, blobs }) => {
      const completeBefore = watermarksBefore.get(partitionKey(from)) ?? null;
      return blobs.map((blob) => ({ ...blob, ...idOf(from), completeBefore }));
    });
    const letters = accepted.flatMap(({ from, sorted, reading }) =>
      sorted.drops.map((drop) => ({ ...drop, ...idOf(from), reading })),
    );
    await insertBlobs(session, blobs);
    await insertDeadLetters(session, letters, counts);
    await storeKeyClocks(session, accepted);
    for (const { from, sorted, blobs } of accepted) countReceived(counts, from.connection, sorted, blobs);
    await counts.write(session);
    return accepted;
  }, REPEATABLE_STEP);
}

const idOf = ({ connection, topic, partition }: PartitionId): PartitionId => ({ connection, topic, partition });

/** Adds all that a sorted run holds to `received`, with what was skipped and what the time policy saw. */
export function countReceived(
  counts: CountDeltas,
  connection: string,
  sorted: Pick<Sorted, 'drops' | 'skipped' | 'timeCounts'>,
  blobs: Pick<NewBlob, 'table' | 'events' | 'run' | 'arrivedAtMs' | 'discoveredAtMs'>[],
): void {
  for (const { table, events, run, arrivedAtMs, discoveredAtMs } of blobs) {
    const discoveryMs = Math.max(discoveredAtMs - (knownTimeMs(arrivedAtMs) ?? discoveredAtMs), 0);
    counts.add(connection, table, {
      received: events,
      received_bytes: run.bytes.length,
      received_blobs: 1,
      discovery_ms: discoveryMs,
    });
  }
  for (const { table } of sorted.drops) counts.add(connection, table, { received: 1 });
  for (const { table, events } of sorted.skipped) counts.add(connection, table, { received: events, skipped: events });
  for (const [table, times] of sorted.timeCounts)
    counts.add(connection, table, { ...times, out_of_order: times.outOfOrder });
}

/** Returns, for each position that moved, its watermark before the move. */
async function advancePositions(session: Queryable, advances: Advance[]): Promise<Map<string, string>> {
  const moves = advances.map(({ from, toOffset, endOffset, backlog, identity, sorted }) => ({
    ...idOf(from),
    ...identity,
    toOffset,
    endOffset,
    backlog,
    clock: sorted.clock,
    watermarkUs: knownTimeUs(sorted.watermarkUs),
    lastEventUs: knownTimeUs(sorted.lastEventUs),
    arrivalMs: knownTimeMs(sorted.maxArrivalMs ?? undefined),
    skewMs:
      sorted.timeCounts.size > 0 ? Math.max(...[...sorted.timeCounts.values()].map(({ skewMs }) => skewMs)) : null,
  }));
  const moved = await session.query<PartitionId & { before: string }>(
    `with locked as (${LOCKED_POSITIONS})
     update weir.positions p set revision = p.revision + 1, next_offset = "toOffset", end_offset = "endOffset",
       cluster_id = "clusterId", topic_id = "topicId", leader_epoch = "leaderEpoch", last_checksum = "lastChecksum",
       clock = m.clock, backlog = m.backlog,
       watermark = greatest(watermark_now, ${fromUs('"watermarkUs"')}),
       last_event_at = greatest(p.last_event_at, ${fromUs('"lastEventUs"')}),
       last_arrival_at = coalesce(${fromMs('"arrivalMs"')}, p.last_arrival_at),
       clock_skew_ms = "skewMs", read_at = now(), idle_reader = null
     from locked join json_to_recordset($2) m (${PARTITION_COLUMNS}, "toOffset" bigint, "endOffset" bigint, "clusterId" text,
       "topicId" text, "leaderEpoch" integer, clock jsonb, "watermarkUs" float8, "lastEventUs" float8, "arrivalMs" float8,
       "skewMs" float8, "lastChecksum" integer, backlog jsonb) using (connection, topic, partition)
     where ${samePartition('p', 'locked')} and current
     returning p.connection, p.topic, p.partition, to_json(watermark_now) as before`,
    [fencesJson(advances.map(({ from }) => from)), JSON.stringify(moves)],
  );
  return new Map(moved.map((position) => [partitionKey(position), position.before]));
}

/** An event may claim any time. One outside the years 1 to 9999 says nothing about progress. */
function knownTimeUs(us: number | null): number | null {
  return us !== null && us > Date.parse('0001-01-01') * 1000 && us < Date.UTC(10_000, 0) * 1000 ? us : null;
}

async function storeKeyClocks(session: Queryable, advances: Advance[]): Promise<void> {
  const changes = advances.flatMap(({ from, sorted }) =>
    [...sorted.changedKeyClocks].map(([key, timeUs]) => ({ ...idOf(from), key, time_us: timeUs })),
  );
  if (changes.length === 0) return;
  await session.query(
    `with changes as (select * from json_populate_recordset(null::weir.key_clocks, $1)), forgotten as (
       delete from weir.key_clocks k using changes c where ${samePartition(
         'k',
         'c',
       )} and k.key = c.key and c.time_us is null
     )
     insert into weir.key_clocks select * from changes where time_us is not null
     on conflict (connection, topic, partition, key) do update set time_us = excluded.time_us`,
    [JSON.stringify(changes)],
  );
}
