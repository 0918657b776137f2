import { CODES, ErrorCode } from '@weir/errors';
import { LetterOrigin, storedHeaders } from '@weir/ledger';
import type { Operator } from '../context';
import { filterValues, LetterFilter, MATCHES } from './filter';

export interface LetterGroup {
  table: string | null;
  code: ErrorCode;
  column: string | null;
  events: number;
  firstDroppedAt: Date;
  lastDroppedAt: Date;
  /** The newest letter's. It quotes event data. */
  sampleId: number;
  sample: string;
  cure: string;
}

/** Text where the bytes are UTF-8, else base64. Either way nothing is lost. */
export type Bytes = { text: string } | { base64: string } | null;

export interface Letter extends LetterOrigin {
  id: number;
  code: ErrorCode;
  column: string | null;
  message: string;
  arrivedAt: Date | null;
  droppedAt: Date;
  key: Bytes;
  headers: { name: string; value: Bytes }[];
  payload: Bytes;
}

type StoredLetter = Omit<Letter, 'key' | 'headers' | 'payload'> &
  Record<'key' | 'payload', Buffer | null> & { headers: Parameters<typeof storedHeaders>[0] };

/** A page stops at this size, however many letters were asked for. */
const PAGE_BYTES = 16 * 1024 * 1024;

export async function groupLetters(operator: Operator, filter: LetterFilter): Promise<LetterGroup[]> {
  const groups = await operator.database.query<LetterGroup>(
    `select g.*, l.message as sample from (
       select table_name as "table", code, column_name as "column", count(*) as events, min(dropped_at) as "firstDroppedAt",
         max(dropped_at) as "lastDroppedAt", max(id) as "sampleId"
       from weir.dead_letter_log where ${MATCHES} group by 1, 2, 3
     ) g join weir.dead_letter_log l on l.id = "sampleId" order by events desc, 1, 2, 3`,
    filterValues(operator, filter),
  );
  return groups.map((group) => ({ ...group, cure: CODES[group.code].cure }));
}

/** SQL for the oldest matching letters after the id `$8`: `$9` at most, and no more than fit `maxBytes` but for the first. */
export const pageOfIds = (maxBytes: number): string => `
  select id from (
    select id, sum(bytes) over (order by id) - bytes as before
    from (select id, bytes from weir.dead_letter_log where ${MATCHES} and id > $8 order by id limit $9) page
  ) sized where before < ${maxBytes}`;

/** Oldest first. Pass the last id as `afterId` for the next page; only an empty page is the end. */
export async function listLetters(
  operator: Operator,
  filter: LetterFilter,
  { afterId = 0, limit = 100 } = {},
): Promise<Letter[]> {
  const letters = await operator.database.query<StoredLetter>(
    `select id, connection, table_name as "table", topic, partition, "offset", event_index as index, code, column_name as "column",
       message, arrived_at as "arrivedAt", dropped_at as "droppedAt", key, headers, payload
     from weir.dead_letter_log where id in (${pageOfIds(PAGE_BYTES)}) order by id`,
    [...filterValues(operator, filter), afterId, limit],
  );
  return letters.map((letter) => ({
    ...letter,
    key: spell(letter.key),
    headers: storedHeaders(letter.headers).map(({ name, value }) => ({ name, value: spell(value) })),
    payload: spell(letter.payload),
  }));
}

function spell(bytes: Buffer | null): Bytes {
  if (bytes === null) return null;
  const text = bytes.toString();
  return Buffer.from(text).equals(bytes) ? { text } : { base64: bytes.toString('base64') };
}
