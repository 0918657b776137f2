import type { Database, Queryable } from '@weir/database';
import type { ClockState } from '@weir/event-time';
import { ageMs, REPEATABLE_STEP } from './step';

export interface PartitionId {
  connection: string;
  topic: string;
  partition: number;
}

/** Which log a position counts in. Null where it is not yet known, or the broker does not tell. */
export interface LogIdentity {
  clusterId: string | null;
  topicId: string | null;
  leaderEpoch: number | null;
}

/** A write to a position succeeds only against these two. The offset guards against a failover that repeats a revision. */
export interface Fence extends PartitionId {
  revision: number;
  nextOffset: number;
}

/** What the last record batch that was read says of the log it was in. */
export interface LogTrace extends LogIdentity {
  /** Null too if compaction had changed that batch. */
  lastChecksum: number | null;
}

/** What a position that is short of the log's end knows of the records ahead. */
export interface Backlog {
  /** Every unread record came after this time, or else reading began at it. */
  sinceMs: number;
  /** Where the log ended at later times, in order. */
  ends: { atMs: number; offset: number }[];
}

export type NewPosition = PartitionId & Omit<LogIdentity, 'leaderEpoch'> & { offset: number };

export interface Position extends Fence, LogTrace {
  clock: ClockState | null;
  keyClocks: [string, number][];
  /** Since it last moved or was at the end of the log. Null if it has never been read. */
  stillForMs: number | null;
  backlog: Backlog | null;
}

export const partitionKey = ({ connection, topic, partition }: PartitionId): string =>
  `${connection}\0${topic}\0${partition}`;

export const PARTITION_COLUMNS = 'connection text, topic text, partition integer';

/** SQL that locks the positions named in the JSON array `$1`, in one order for everyone, so that nobody deadlocks. */
export const LOCKED_POSITIONS = `
  select p.*, w.revision is null or (w.revision, w."nextOffset") = (p.revision, p.next_offset) as current,
    greatest(p.watermark, r.caught_up_at - p.idle_delay) as watermark_now, greatest(p.read_at, r.caught_up_at) as read_at_now
  from weir.positions p
  join json_to_recordset($1) w (${PARTITION_COLUMNS}, revision bigint, "nextOffset" bigint) using (connection, topic, partition)
  left join weir.readers r on r.id = p.idle_reader
  order by connection, topic, partition for update of p`;

/** SQL for `SET`, beside `LOCKED_POSITIONS` as `locked`: keeps what a position has gained while idle, and ends that. */
export const END_IDLENESS = 'watermark = locked.watermark_now, read_at = locked.read_at_now, idle_reader = null';

export const samePartition = (one: string, other: string): string =>
  `(${one}.connection, ${one}.topic, ${one}.partition) = (${other}.connection, ${other}.topic, ${other}.partition)`;

export const idsJson = (ids: PartitionId[]): string =>
  JSON.stringify(ids.map(({ connection, topic, partition }) => ({ connection, topic, partition })));

export const fencesJson = (fences: Fence[]): string =>
  JSON.stringify(fences, ['connection', 'topic', 'partition', 'revision', 'nextOffset']);

/** Adds the positions that do not exist yet. The first to record one decides where it starts. */
export async function createPositions(database: Queryable, positions: NewPosition[]): Promise<void> {
  await database.query(
    `insert into weir.positions (connection, topic, partition, first_offset, next_offset, end_offset, cluster_id, topic_id)
     select connection, topic, partition, "offset", "offset", "offset", "clusterId", "topicId"
     from json_to_recordset($1) n (${PARTITION_COLUMNS}, "offset" bigint, "clusterId" text, "topicId" text)
     order by connection, topic, partition on conflict do nothing`,
    [JSON.stringify(positions)],
  );
}

/**
 * Takes partitions over. Raising the revision makes every later write of their former readers fail. Those of a paused
 * connection are left out, so that after a pause and a seek nothing is read, even by a reader that has yet to hear of it.
 */
export function claimPositions(database: Database, ids: PartitionId[]): Promise<Position[]> {
  return database.transaction(async (session) => {
    // A statement of its own, so that the next one sees the key clocks of a Stage that it waited for.
    await session.query(LOCKED_POSITIONS, [idsJson(ids)]);
    return session.query<Position>(
      `with locked as (${LOCKED_POSITIONS})
       update weir.positions p set revision = p.revision + 1, ${END_IDLENESS}
       from locked where ${samePartition('p', 'locked')}
         and not exists (select from weir.read_holds h where (h.connection, h.topic) = (p.connection, '') and h.needs_command)
       returning p.connection, p.topic, p.partition, p.revision, p.next_offset as "nextOffset", p.cluster_id as "clusterId",
         p.topic_id as "topicId", p.leader_epoch as "leaderEpoch", p.last_checksum as "lastChecksum", p.clock,
         ${ageMs('p.read_at')} as "stillForMs", case when p.next_offset < p.end_offset then p.backlog end as backlog,
         (select coalesce(json_agg(json_build_array(key, time_us) order by time_us), '[]')
          from weir.key_clocks k where ${samePartition('k', 'p')}) as "keyClocks"`,
      [idsJson(ids)],
    );
  }, REPEATABLE_STEP);
}

export interface StoredPosition extends Fence, LogIdentity {
  active: boolean;
  firstOffset: number;
  endOffset: number;
  /** Everything before this offset has landed. */
  landedOffset: number;
}

export function storedPositions(database: Queryable): Promise<StoredPosition[]> {
  return database.query<StoredPosition>(`
    select connection, topic, partition, revision, active, next_offset as "nextOffset", first_offset as "firstOffset",
      end_offset as "endOffset", cluster_id as "clusterId", topic_id as "topicId", leader_epoch as "leaderEpoch",
      least(next_offset, waiting) as "landedOffset"
    from weir.positions left join (
      select connection, topic, partition, min(from_offset) as waiting from weir.blobs
      where topic is not null and not source ? 'replay' group by 1, 2, 3
    ) blobs using (connection, topic, partition)`);
}

/** A position that its connection no longer reads is kept, but must not hold the table's completeness back. */
export async function setPositionsActive(database: Queryable, ids: PartitionId[], active: boolean): Promise<void> {
  if (ids.length === 0) return;
  await database.query(
    `with locked as (${LOCKED_POSITIONS})
     update weir.positions p set active = $2, ${END_IDLENESS} from locked where ${samePartition('p', 'locked')}`,
    [idsJson(ids), active],
  );
}

/**
 * Moves positions by an operator's wish and lifts their holds. They adopt whatever log is there now, and their readers
 * rewind to them. The caller records the gaps that the move leaves.
 */
export async function movePositions(session: Queryable, moves: (PartitionId & { offset: number })[]): Promise<void> {
  await session.query(
    `with locked as (${LOCKED_POSITIONS}), moves as (select * from json_to_recordset($1) m (${PARTITION_COLUMNS}, "offset" bigint)),
     lifted as (delete from weir.read_holds h using moves where ${samePartition('h', 'moves')}),
     forgotten as (delete from weir.key_clocks k using moves where ${samePartition('k', 'moves')})
     update weir.positions p set revision = p.revision + 1, next_offset = "offset", first_offset = least(p.first_offset, "offset"),
       end_offset = "offset", cluster_id = null, topic_id = null, leader_epoch = null, last_checksum = null,
       read_at = null, backlog = null, clock = null, watermark = locked.watermark_now, idle_reader = null
     from locked join moves using (connection, topic, partition) where ${samePartition('p', 'locked')}`,
    [JSON.stringify(moves, ['connection', 'topic', 'partition', 'offset'])],
  );
}
