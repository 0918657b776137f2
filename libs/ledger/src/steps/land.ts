import { sum } from '@weir/collections';
import type { Database, Session } from '@weir/database';
import { WeirError } from '@weir/errors';
import { blobsOfBatch, WaitingBlob } from '../blobs';
import { CountDeltas } from '../counts';
import { insertDeadLetters, NewDeadLetter } from '../dead-letters';
import { fromUs } from '../step';
import { LANDING_APPLICATION, LeasedBatch } from './leases';

export interface Outcome {
  /** One for each blob, in order. */
  tallies: { stored: number; skipped: number; dropped: number }[];
  rowCount: number;
  touched: { fromUs: number; toUs: number }[];
}

export interface Landing {
  batch: LeasedBatch;
  /** A keyed table lands only its oldest batch. */
  keyed: boolean;
  /** Writes the rows, takes the copied bodies, and hands each dropped event to `drop`. */
  write(session: Session, blobs: WaitingBlob[], drop: (letters: NewDeadLetter[]) => Promise<void>): Promise<Outcome>;
}

const DEADLINE_MS = 15 * 60_000;

/** Lands a batch in one transaction. Returns nothing if the batch has landed already or has a later attempt. */
export function land(database: Database, { batch, keyed, write }: Landing): Promise<Outcome | undefined> {
  const settings = { application_name: LANDING_APPLICATION + batch.id, lock_timeout: '2s' };
  return database.transaction(
    async (session) => {
      if (!(await lockBatch(session, batch, keyed))) return undefined;
      // Read under the lock: a list from before a failover could lack blobs that this transaction deletes.
      const blobs = await blobsOfBatch(session, batch.id);
      const counts = new CountDeltas();
      let letters = 0;
      const outcome = await write(session, blobs, (dropped) => {
        letters += dropped.length;
        return insertDeadLetters(session, dropped, counts, batch.id);
      });
      checkBooks(blobs, outcome, letters);
      outcome.tallies.forEach(({ stored, skipped, dropped }, index) =>
        counts.add(blobs[index].connection, batch.table, {
          stored,
          skipped,
          dropped_blobs: Number(dropped > 0 && stored + skipped === 0),
        }),
      );
      await counts.write(session);
      await closeBatch(session, batch, blobs, outcome);
      return outcome;
    },
    { settings, deadlineMs: DEADLINE_MS },
  );
}

export async function lockBatch(session: Session, batch: LeasedBatch, mustBeOldest = false): Promise<boolean> {
  const locked = await session.query(
    `select from weir.pending_batches b where id = $1 and attempt = $2
       and not ($3 and exists (select from weir.pending_batches o where o.table_name = b.table_name and o.sequence < b.sequence))
     for update`,
    [batch.id, batch.attempt, mustBeOldest],
  );
  return locked.length === 1;
}

/** Stage counted each blob's events. If Land accounts for any other number, nothing may commit. */
function checkBooks(blobs: WaitingBlob[], { tallies }: Outcome, letters: number): void {
  const unbalanced = blobs.find(({ events }, index) => {
    const tally = tallies[index];
    return !tally || tally.stored + tally.skipped + tally.dropped !== events;
  });
  if (unbalanced)
    throw new WeirError('internal_error', `Blob ${unbalanced.id} did not yield its ${unbalanced.events} events`);
  if (sum(tallies, ({ dropped }) => dropped) !== letters) {
    throw new WeirError('internal_error', 'The dropped events and the dead letters differ in number');
  }
}

async function closeBatch(session: Session, batch: LeasedBatch, blobs: WaitingBlob[], outcome: Outcome): Promise<void> {
  const total = (field: 'stored' | 'skipped' | 'dropped'): number => sum(outcome.tallies, (tally) => tally[field]);
  const untimed = total('stored') > 0 && outcome.touched.length === 0;
  await session.query(
    `with blobs as (delete from weir.blobs where batch_id = $1),
     lease as (delete from weir.leases where batch_id = $1),
     batch as (delete from weir.pending_batches where id = $1 returning *),
     marks as (
       insert into weir.marks (table_name, from_time, to_time)
       select table_name, ${fromUs('"fromUs"')}, ${fromUs(
      '"toUs"',
    )} from batch, json_to_recordset($8) t ("fromUs" float8, "toUs" float8)
     )
     insert into weir.batch_log (id, table_name, seal_reason, blobs, events, bytes, arrived_at, discovered_at, opened_at, sealed_at,
       attempt, dispatched_at, landed_at, stored, skipped, dropped, row_count, ranges)
     select id, table_name, seal_reason, blobs, events, bytes, arrived_at, discovered_at, opened_at, sealed_at,
       attempt, to_timestamp($2 / 1000.0::float8), clock_timestamp(), $3, $4, $5, $6, $7 from batch`,
    [
      batch.id,
      batch.dispatchedAtMs,
      total('stored'),
      total('skipped'),
      total('dropped'),
      outcome.rowCount,
      JSON.stringify(offsetRanges(blobs)),
      JSON.stringify(untimed ? [{}] : outcome.touched),
    ],
  );
}

interface OffsetRange extends Pick<WaitingBlob, 'connection' | 'topic' | 'partition'> {
  from: number;
  to: number;
  replay?: boolean;
}

/** The offsets that a batch covered, with the adjoining blobs of each partition merged. */
function offsetRanges(blobs: WaitingBlob[]): OffsetRange[] {
  const ranges: OffsetRange[] = [];
  const latest = new Map<string, OffsetRange>();
  for (const { connection, topic, partition, fromOffset, toOffset, source } of blobs) {
    const key = `${connection}\0${topic}\0${partition}\0${source.replay}`;
    const last = latest.get(key);
    if (last && (last.to === fromOffset || topic === null)) {
      last.to = Math.max(last.to, toOffset);
      continue;
    }
    const range = { connection, topic, partition, from: fromOffset, to: toOffset, replay: source.replay };
    ranges.push(range);
    latest.set(key, range);
  }
  return ranges;
}
