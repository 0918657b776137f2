import { WeirError } from '@weir/errors';
import { openFormat } from '@weir/formats';
import type { NewBlob } from '@weir/ledger';
import { readRun } from '@weir/records';
import { FieldReader } from '@weir/rows';
import { Operator, requireTable } from '../context';

/** A replayed event is older than the rest, and only `version` or `onConflict: skip` keeps it from replacing them. */
export function forbidReplacing({ catalog }: Operator, name: string): void {
  const { key, version, onConflict } = requireTable(catalog, name);
  if (key.length === 0 || version || onConflict === 'skip') return;
  throw new WeirError(
    'overwrite_needed',
    `${name} is keyed and has no \`version\`, so a replayed event could replace a newer row`,
  );
}

/** Neither of those holds back a delete. */
export async function forbidDeleting({ catalog, settings }: Operator, { table, run, source }: NewBlob): Promise<void> {
  const { key, onDelete } = requireTable(catalog, table);
  if (key.length === 0 || onDelete === 'skip') return;
  const format = openFormat(source.format, settings.registries);
  const reader = new FieldReader([], source.envelope);
  for await (const records of readRun(run)) {
    for (const events = await format.events(records, source); events.next(); ) {
      if (reader.read(events) || reader.change !== 'delete') continue;
      throw new WeirError(
        'overwrite_needed',
        `A replayed delete has no version, and could remove a newer row of ${table}`,
        {
          cure: 'Leave the deletes out with `--code` or `--id`, or pass `--overwrite`.',
        },
      );
    }
  }
}
