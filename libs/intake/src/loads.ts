import { randomUUID } from 'crypto';
import type { Queryable } from '@weir/database';

/** What the books call events that no connection of the catalog brought. */
export const FILE_CONNECTION = '@file';
export const HTTP_CONNECTION = '@http';

const KEY_RETENTION = `interval '24 hours'`;

export interface LoadKey {
  table: string;
  connection: string;
  key: string;
  version: string;
}

export interface Load {
  id: string;
  version: string;
  /** The line or row to go on from. */
  nextOffset: number;
  events: number;
  finished: boolean;
}

const COLUMNS = 'id, version, next_offset as "nextOffset", events, finished_at is not null as finished';

/** A request's key has one load, whatever its body. */
const MATCHES = `table_name = $1 and connection = $2 and key = $3 and (version = $4 or connection = '${HTTP_CONNECTION}')`;

const valuesOf = ({ table, connection, key, version }: LoadKey): string[] => [table, connection, key, version];

export async function findLoad(database: Queryable, key: LoadKey): Promise<Load | undefined> {
  return (await database.query<Load>(`select ${COLUMNS} from weir.loads where ${MATCHES}`, valuesOf(key)))[0];
}

const LOCK = `select ${COLUMNS} from weir.loads where ${MATCHES} for update`;

/**
 * Returns the load, and keeps others from it until the transaction ends. If there is none it starts one: a file's with
 * its name and size, or a request's, which is finished at once.
 */
export async function lockLoad(
  session: Queryable,
  key: LoadKey,
  start: { name: string; size: number } | { events: number },
): Promise<Load & { isNew: boolean }> {
  const [name, events, bytes] = 'name' in start ? [start.name, null, start.size] : [null, start.events, null];
  const [started] = await session.query<Load>(
    `insert into weir.loads (table_name, connection, key, version, id, name, events, finished_at, bytes)
     values ($1, $2, $3, $4, $5, $6, coalesce($7::bigint, 0), case when $7 is not null then now() end, $8)
     on conflict do nothing returning ${COLUMNS}`,
    [...valuesOf(key), randomUUID(), name, events, bytes],
  );
  const load: Load | undefined = started ?? (await session.query<Load>(LOCK, valuesOf(key)))[0];
  // It may have been forgotten between the two statements.
  return load ? { ...load, isNew: load === started } : lockLoad(session, key, start);
}

export async function saveLoad(session: Queryable, { id, nextOffset, events, finished }: Load): Promise<void> {
  await session.query(
    'update weir.loads set next_offset = $2, events = $3, finished_at = case when $4 then now() end where id = $1',
    [id, nextOffset, events, finished],
  );
}

/** Whether any version of a file was taken in full. */
export async function wasLoaded(
  database: Queryable,
  { table, connection, key }: Omit<LoadKey, 'version'>,
): Promise<boolean> {
  const found = await database.query(
    'select from weir.loads where (table_name, connection, key) = ($1, $2, $3) and finished_at is not null',
    [table, connection, key],
  );
  return found.length > 0;
}

export async function forgetLoad(database: Queryable, key: LoadKey): Promise<void> {
  await database.query(`delete from weir.loads where ${MATCHES}`, valuesOf(key));
}

export async function forgetOldRequests(database: Queryable): Promise<void> {
  await database.query(
    `delete from weir.loads where connection = '${HTTP_CONNECTION}' and started_at < now() - ${KEY_RETENTION}`,
  );
}
