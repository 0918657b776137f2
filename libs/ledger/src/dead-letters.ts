import type { Queryable } from '@weir/database';
import type { ErrorCode } from '@weir/errors';
import type { Header } from '@weir/records';
import type { Reading } from './blobs';
import type { CountDeltas } from './counts';
import { fromMs, knownTimeMs, storable } from './step';

/** Where a dead letter's event came from, and where it was going. */
export interface LetterOrigin {
  connection: string;
  /** Null for an event that took no route. */
  table: string | null;
  topic: string | null;
  partition: number | null;
  offset: number;
  index: number;
}

export interface NewDeadLetter extends LetterOrigin {
  timestampMs: number;
  assignedUs?: number;
  key: Buffer | null;
  headers: Header[];
  payload: Buffer | null;
  reading: Omit<Reading, 'split'>;
  code: ErrorCode;
  message: string;
  column?: string;
}

/** A row with its index entries, beside the event's own bytes. Without it, tiny garbage would slip under the cap. */
export const LETTER_OVERHEAD_BYTES = 400;
const LETTERS_A_STATEMENT = 2_000;

/** Writes dead letters and adds them to `counts`, which the caller writes in the same transaction. */
export async function insertDeadLetters(
  session: Queryable,
  letters: NewDeadLetter[],
  counts: CountDeltas,
  batchId: string | null = null,
): Promise<void> {
  for (let start = 0; start < letters.length; start += LETTERS_A_STATEMENT) {
    const some = letters.slice(start, start + LETTERS_A_STATEMENT);
    const rows = some.map(toRow);
    some.forEach((letter, index) =>
      counts.add(letter.connection, letter.table, {
        dropped: 1,
        dropped_bytes: eventBytes(letter),
        dead_letter_bytes: rows[index].bytes,
      }),
    );
    await session.query(
      `insert into weir.dead_letter_log (connection, table_name, topic, partition, "offset", event_index, code, column_name,
         message, payload, key, headers, source, bytes, arrived_at, assigned_us, batch_id)
       select connection, "table", topic, partition, "offset", index, code, "column", message, decode(payload, 'base64'),
         decode(key, 'base64'), headers, reading, bytes, ${fromMs('"timestampMs"')}, "assignedUs", $2
       from json_to_recordset($1) d (connection text, "table" text, topic text, partition integer, "offset" bigint, index integer,
         code text, "column" text, message text, payload text, key text, headers jsonb, reading jsonb, bytes integer,
         "timestampMs" float8, "assignedUs" bigint)`,
      [JSON.stringify(rows), batchId],
    );
  }
}

const eventBytes = ({ payload, key }: NewDeadLetter): number => (payload?.length ?? 0) + (key?.length ?? 0);

function toRow(letter: NewDeadLetter): { bytes: number } & Record<string, unknown> {
  const headers = letter.headers.map(({ name, value }) => [
    Buffer.from(name).toString('base64'),
    value?.toString('base64'),
  ]);
  return {
    ...letter,
    message: storable(letter.message),
    column: letter.column && storable(letter.column),
    payload: letter.payload?.toString('base64'),
    key: letter.key?.toString('base64'),
    headers,
    timestampMs: knownTimeMs(letter.timestampMs),
    bytes: LETTER_OVERHEAD_BYTES + eventBytes(letter) + headers.join().length,
  };
}

/** The inverse of how `headers` is stored. */
export function storedHeaders(headers: [string, string | null][]): Header[] {
  return headers.map(([name, value]) => ({
    name: Buffer.from(name, 'base64').toString(),
    value: value === null ? null : Buffer.from(value, 'base64'),
  }));
}
