import { randomUUID } from 'crypto';
import { basename } from 'path';
import type { Queryable } from '@weir/database';
import { WeirError } from '@weir/errors';
import { digestOf, FileBytes } from '@weir/files';
import { findLoad, LoadKey } from './loads';

interface Earlier {
  key: string;
  name: string;
  bytes: number;
}

/**
 * If lines were added to a file since it was loaded under the same name, starts its load where that one ended. Loading
 * it as a new file would double the earlier rows.
 */
export async function continueGrownFile(database: Queryable, key: LoadKey, file: FileBytes): Promise<void> {
  if (await findLoad(database, key)) return;
  const shorter = await database.query<Earlier>(
    `select key, name, bytes from weir.loads where table_name = $1 and connection = $2 and bytes < $3 and events > 0
     order by started_at desc`,
    [key.table, key.connection, file.size],
  );
  const earlier = shorter.find(({ name }) => basename(name) === basename(file.name));
  if (!earlier || (await digestOf({ ...file, size: earlier.bytes })) !== earlier.key) return;
  if (!/[\r\n]/.test((await file.read(earlier.bytes - 1, earlier.bytes + 1)).toString('latin1'))) {
    throw new WeirError('file_changed', `${file.name} has grown since it was loaded, and not by whole lines of text`, {
      cure: 'Put the new rows in a file of their own. --again loads all of this one, beside the earlier rows.',
    });
  }
  await database.query(
    `insert into weir.loads (table_name, connection, key, version, id, name, bytes, next_offset, events)
     select table_name, connection, $4, version, $5, $6, $7, next_offset, events
     from weir.loads where (table_name, connection, key) = ($1, $2, $3) on conflict do nothing`,
    [key.table, key.connection, earlier.key, key.key, randomUUID(), file.name, file.size],
  );
}
