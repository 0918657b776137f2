import { Queryable, Session, withOrm } from '@weir/database';
import type { Change } from '../edit/diff';
import type { ChangeRow } from './entities';
import type { EditSource } from './read';

export interface Editor {
  source: EditSource;
  /** The login name for a file; the token's role for the console. */
  author: string;
}

/** Makes edits take turns until the transaction ends. Readers never wait for it. */
export async function lockCatalog(session: Session): Promise<void> {
  await session.query(`select pg_advisory_xact_lock(hashtext('weir.catalog'))`);
}

/** Stores the changes and logs them as `version`. The caller holds `lockCatalog`. */
export async function saveChanges(session: Session, version: number, changes: Change[], editor: Editor): Promise<void> {
  const { ChangeEntity, EntryEntity } = await import('./entities');
  await withOrm(session, { entities: [EntryEntity, ChangeEntity] }, async ({ manager }) => {
    const [entries, log] = [manager.getRepository(EntryEntity), manager.getRepository(ChangeEntity)];
    const now = new Date();
    for (const { section, name, ...change } of changes) {
      const [before, after] = [change.before, change.after] as (object | undefined)[];
      await entries.delete({ section, name });
      if (after !== undefined)
        await entries.insert({ section, name, definition: after, source: editor.source, updatedAt: now });
      await log.insert({ version, section, name, before, after, ...editor, changedAt: now });
    }
  });
}

/** The change log, newest first. */
export function readChanges(database: Queryable, limit: number): Promise<ChangeRow[]> {
  return database.query<ChangeRow>(
    `select version, section, name, before, after, source, author, changed_at as "changedAt"
     from weir.catalog_changes order by version desc, section, name limit $1`,
    [limit],
  );
}
