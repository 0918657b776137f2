import { setTimeout as sleep } from 'timers/promises';
import { sum } from '@weir/collections';
import type { Session } from '@weir/database';
import { readGates, toMs } from '@weir/ledger';
import { tablesOf } from '@weir/sorting';
import { Operator, requireConnection, requireTable } from '../context';
import { filterValues, LetterFilter, MATCHES } from './filter';
import { forbidDeleting, forbidReplacing } from './overwrite';
import { pageOfIds } from './read';
import { restage, TakenLetter } from './restage';

export interface Replayed {
  /** Dead letters that were taken, and the events that are in flight for them. */
  letters: number;
  inFlight: number;
  /** Letters left alone because their table stayed at its cap on waiting bytes. */
  remaining: number;
}

const STEP_BYTES = 4 * 1024 * 1024;
const STEP_LETTERS = 10_000;
const CAP_PATIENCE_MS = 30_000;

/**
 * Sends dead letters through the pipeline again. Each step marks its letters replayed and stages their events in one
 * transaction, so a letter is replayed once, whatever fails and however many run this. One that is dropped again
 * becomes a new letter, which this call leaves alone.
 */
export async function replayLetters(
  operator: Operator,
  filter: LetterFilter,
  { overwrite = false, dryRun = false } = {},
): Promise<Replayed> {
  const groups = await operator.database.query<{
    connection: string;
    table: string | null;
    letters: number;
    lastId: number;
  }>(
    `select connection, table_name as "table", count(*) as letters, max(id) as "lastId" from weir.dead_letter_log where ${MATCHES} group by 1, 2`,
    filterValues(operator, filter),
  );
  const tables = groups.flatMap(
    ({ connection, table }) => table ?? tablesOf(requireConnection(operator.catalog, connection)),
  );
  if (!overwrite) for (const name of tables) forbidReplacing(operator, name);
  const total = sum(groups, ({ letters }) => letters);
  if (dryRun) return { letters: total, inFlight: 0, remaining: 0 };

  const lastId = Math.max(0, ...groups.map((group) => group.lastId));
  const replayed = { letters: 0, inFlight: 0, remaining: 0 };
  for (let afterId = 0; afterId < lastId; ) {
    if (!(await awaitRoom(operator, tables))) return { ...replayed, remaining: total - replayed.letters };
    const step = await operator.database.transaction(async (session) => {
      const letters = await takeLetters(session, [
        ...filterValues(operator, { ...filter, lastId }),
        afterId,
        STEP_LETTERS,
      ]);
      const blobs = await restage(operator, session, letters);
      for (const blob of overwrite ? [] : blobs) {
        forbidReplacing(operator, blob.table);
        await forbidDeleting(operator, blob);
      }
      return { letters, events: sum(blobs, ({ events }) => events) };
    });
    replayed.letters += step.letters.length;
    replayed.inFlight += step.events;
    afterId = step.letters.at(-1)?.id ?? lastId;
  }
  return replayed;
}

function takeLetters(session: Session, values: unknown[]): Promise<TakenLetter[]> {
  return session.query<TakenLetter>(
    `with taken as (
       update weir.dead_letter_log set replayed_at = now()
       where replayed_at is null and id in (select id from weir.dead_letter_log where id in (${pageOfIds(
         STEP_BYTES,
       )}) order by id for update)
       returning *
     )
     select id, connection, table_name as "table", topic, partition, "offset", event_index as index, ${toMs(
       'arrived_at',
     )} as "timestampMs",
       assigned_us as "assignedUs", key, headers, payload, source, bytes, code, batch_id is not null as sorted
     from taken order by id`,
    values,
  );
}

async function awaitRoom({ database, catalog }: Operator, tables: string[]): Promise<boolean> {
  for (const deadline = Date.now() + CAP_PATIENCE_MS; Date.now() < deadline; await sleep(250)) {
    const gates = await readGates(database);
    if (
      tables.every((name) => (gates.tables.get(name)?.waitingBytes ?? 0) < requireTable(catalog, name).maxWaitingBytes)
    )
      return true;
  }
  return false;
}
