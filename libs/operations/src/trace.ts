import type { ConnectionSpec } from '@weir/catalog';
import type { Queryable } from '@weir/database';
import { WeirError } from '@weir/errors';
import { PartitionId, StoredPosition, storedPositions } from '@weir/ledger';
import { readRun } from '@weir/records';
import { tablesOf } from '@weir/sorting';
import type { Operator } from './context';
import { lenientSorter } from './dead-letters/replay-sorter';
import { clusterOf } from './logs';

export const FATES = {
  stored: 'It was stored.',
  dropped: 'It became a dead letter.',
  skipped: 'It was skipped on purpose.',
  in_flight: 'It has been read and waits to land.',
  not_read_yet: 'Weir has not read that far.',
  before_start: 'The connection started after it.',
  lost: 'It lies in a gap and was never landed.',
  no_record: 'Kafka has no committed record there: the offset is a transaction marker, aborted, or compacted away.',
  maybe_purged: 'It lies among dead letters that were purged, so nothing tells whether it was one of them.',
  notice: 'It is a notice of a file, and was read. The events of that file have no offsets to trace.',
  passed: 'It was read and is no dead letter, so it was stored or skipped. Kafka no longer has it to tell which.',
};

export interface TracedBatch {
  id: string;
  table: string;
  state: string;
  sealReason: string;
  attempt: number;
  /** It carried replayed dead letters. */
  replay: boolean;
  discoveredAt: Date;
  sealedAt: Date;
  dispatchedAt: Date | null;
  landedAt: Date | null;
}

/** What one connection made of one record. A record with several events has the fate of its worst. */
export interface Trace {
  connection: string;
  fate: keyof typeof FATES;
  explanation: string;
  tables: string[];
  arrivedAt: Date | null;
  /** Empty once the batch has left the log. */
  batches: TracedBatch[];
  deadLetters: {
    id: number;
    index: number;
    table: string | null;
    code: string;
    message: string;
    droppedAt: Date;
    replayedAt: Date | null;
  }[];
}

export interface RecordAddress {
  topic: string;
  partition: number;
  offset: number;
}

export function parseAddress(text: string): RecordAddress {
  const [, topic, partition, offset] = /^([\w.-]+):(\d{1,9}):(\d{1,15})$/.exec(text) ?? [];
  if (!topic)
    throw new WeirError('usage_invalid', `${text} is not the address of a record`, {
      cure: 'Give TOPIC:PARTITION:OFFSET, as in shop.orders:0:1234.',
    });
  return { topic, partition: Number(partition), offset: Number(offset) };
}

export async function trace(operator: Operator, { topic, partition, offset }: RecordAddress): Promise<Trace[]> {
  const positions = (await storedPositions(operator.database)).filter(
    (each) => each.topic === topic && each.partition === partition,
  );
  if (positions.length === 0) throw new WeirError('not_found', `No connection has read ${topic}:${partition}`);
  return Promise.all(positions.map((position) => traceIn(operator, position, offset)));
}

async function traceIn(operator: Operator, position: StoredPosition, offset: number): Promise<Trace> {
  const connection = operator.catalog.connections.get(position.connection);
  // Asked for an offset that it does not have yet, Kafka waits for it.
  const isKnown = offset < Math.max(position.nextOffset, position.endOffset);
  const record =
    connection && isKnown ? await readAgain(operator, connection, position, offset).catch(() => undefined) : undefined;
  const found = await operator.database.transaction((session) => findInLedger(session, position, offset), {
    isolation: 'repeatable read',
    readOnly: true,
    settings: { jit: 'off', max_parallel_workers_per_gather: 0 },
  });
  // The blobs of routed tables overlap in offsets, so only the record itself tells whose it was.
  const isIts = ({ table }: { table: string }): boolean => !record || record.tables.includes(table);
  const batches = found.batches.filter(
    (batch) => isIts(batch) && (!batch.replay || found.deadLetters.some(({ replayedAt }) => replayedAt)),
  );
  const waiting = found.waiting.some((blob) => isIts(blob) && (!blob.replay || found.deadLetters.length > 0));

  const fates: [boolean, Trace['fate']][] = [
    [found.deadLetters.some(({ replayedAt }) => !replayedAt), 'dropped'],
    [found.inGap && batches.length === 0, 'lost'],
    [offset >= position.nextOffset, 'not_read_yet'],
    [offset < position.firstOffset, 'before_start'],
    [record?.arrivedAt === null, 'no_record'],
    [waiting, 'in_flight'],
    [found.maybePurged, 'maybe_purged'],
    [connection?.notices !== undefined, 'notice'],
    [!record, 'passed'],
    [record?.skipped ?? false, 'skipped'],
  ];
  const fate = fates.find(([applies]) => applies)?.[1] ?? 'stored';
  const tables = record?.tables ?? (connection ? tablesOf(connection) : []);
  return {
    connection: position.connection,
    fate,
    explanation: FATES[fate],
    tables,
    arrivedAt: record?.arrivedAt ?? null,
    batches,
    deadLetters: found.deadLetters,
  };
}

/** Routes the record once more, by the connection as it now stands. */
async function readAgain(
  operator: Operator,
  connection: ConnectionSpec,
  id: PartitionId,
  offset: number,
): Promise<{ arrivedAt: Date | null; tables: string[]; skipped: boolean }> {
  const { catalog } = operator;
  const run = await clusterOf(operator, connection.name).fetchRange(id.topic, id.partition, offset, offset + 1, 1);
  let record: { timestampMs: number; tombstone: boolean } | undefined;
  for await (const cursor of readRun(run))
    if (cursor.next()) record = { timestampMs: cursor.timestampMs, tombstone: cursor.valueStart < 0 };
  if (!record) return { arrivedAt: null, tables: [], skipped: false };
  const arrivedAt = new Date(record.timestampMs);
  // A notice's events are in its file, which is not read again.
  if (connection.notices) return { arrivedAt, tables: tablesOf(connection), skipped: false };
  const { blobs } = await lenientSorter(operator, connection, id).sort(run);
  const tables = [...new Set(blobs.map(({ table }) => table))];
  const deletesNothing = record.tombstone && tables.every((table) => !catalog.tables.get(table)?.key.length);
  return { arrivedAt, tables, skipped: tables.length === 0 || deletesNothing };
}

interface Found extends Pick<Trace, 'batches' | 'deadLetters'> {
  waiting: { table: string; replay: boolean }[];
  inGap: boolean;
  maybePurged: boolean;
}

async function findInLedger(
  session: Queryable,
  { connection, topic, partition }: PartitionId,
  offset: number,
): Promise<Found> {
  const values = [connection, topic, partition, offset];
  const here = '(connection, topic, partition) = ($1, $2, $3)';
  const covers = `${here} and from_offset <= $4 and $4 < to_offset`;
  const deadLetters = await session.query<Trace['deadLetters'][number]>(
    `select id, event_index as index, table_name as "table", code, message, dropped_at as "droppedAt", replayed_at as "replayedAt"
     from weir.dead_letter_log where ${here} and "offset" = $4 order by id`,
    values,
  );
  const batches = await session.query<TracedBatch>(
    `with carriers as (
       select b.*, replay from weir.batches b
       join (select batch_id as id, source ? 'replay' as replay from weir.blobs where ${covers}) waiting using (id)
       where state <> 'landed'
       union
       select b.*, coalesce(replay, false) from weir.batches b,
         jsonb_to_recordset(ranges) r (connection text, topic text, partition integer, "from" bigint, "to" bigint, replay boolean)
       where landed_at is not null and table_name = any(array(select table_name from weir.accounts where connection = $1))
         and ${here} and "from" <= $4 and $4 < "to"
     )
     select id, table_name as "table", state, seal_reason as "sealReason", attempt, replay, discovered_at as "discoveredAt",
       sealed_at as "sealedAt", dispatched_at as "dispatchedAt", landed_at as "landedAt"
     from carriers order by sealed_at`,
    values,
  );
  const waiting = await session.query<Found['waiting'][number]>(
    `select table_name as "table", source ? 'replay' as replay from weir.blobs where ${covers}`,
    values,
  );
  const [flags] = await session.query<Pick<Found, 'inGap' | 'maybePurged'>>(
    `select exists (select from weir.gaps where ${covers}) as "inGap", exists (select from weir.purges where ${covers}) as "maybePurged"`,
    values,
  );
  return { deadLetters, batches, waiting, ...flags };
}
