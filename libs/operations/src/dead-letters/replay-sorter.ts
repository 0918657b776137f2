import type { ConnectionSpec } from '@weir/catalog';
import { Intake } from '@weir/intake';
import type { PartitionId } from '@weir/ledger';
import { NoticeSorter } from '@weir/notices';
import { Sorter } from '@weir/sorting';
import { Stores } from '@weir/stores';
import type { Operator } from '../context';

/** Sorts events that Stage has judged before. To ask for one that came late or early is to want it at its own time. */
export function lenientSorter({ catalog, settings }: Operator, connection: ConnectionSpec, id: PartitionId): Sorter {
  const eventTime = connection.eventTime && { ...connection.eventTime, action: 'keep' as const, over: undefined };
  return new Sorter({ ...connection, eventTime }, catalog, settings.registries, id);
}

/** A replayed notice has its file loaded, which is as safe to repeat as any notice. */
export function replaySorter(operator: Operator, connection: ConnectionSpec, id: PartitionId): Pick<Sorter, 'sort'> {
  if (!connection.notices) return lenientSorter(operator, connection, id);
  const { database, catalog, settings } = operator;
  const intake = new Intake(database, { current: catalog, refresh: async () => catalog });
  return new NoticeSorter({ intake, stores: new Stores(settings.stores) }, connection, id);
}
