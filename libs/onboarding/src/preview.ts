import { applyCatalog, applyIn, ApplyOptions, TRANSACTION_SETTINGS } from '@weir/apply';
import { Catalog, CatalogEdit, ConnectionSpec, entriesOf } from '@weir/catalog';
import { groupBy, sum } from '@weir/collections';
import { suggest } from '@weir/config';
import { Database, migrateIn } from '@weir/database';
import { toWeirError, WeirError } from '@weir/errors';
import { Lander, Parcel } from '@weir/landing';
import type { Settings } from '@weir/settings';
import { Sorter } from '@weir/sorting';
import { Failure, previewTable, TablePreview } from './preview-table';
import { Sample, sampleTopic, topicNames, withCluster } from './sample';

export interface ConnectionPreview {
  connection: string;
  events: number;
  /** Before any table: by `where`, routing or the time policy. */
  skipped: number;
  failures: Failure[];
  tables: TablePreview[];
}

/** Another sink may be writing the same keys. Well within `deadlock_timeout`, it is the preview that gives way. */
const YIELD_AFTER = '200ms';
const BUSY_FOR_MS = 10_000;

/** Applies the edit and lands a sample of each of its connections, in transactions that are rolled back. */
export async function previewCatalog(
  database: Database,
  settings: Settings,
  edit: CatalogEdit,
  options: { sample: number; connection?: string },
): Promise<ConnectionPreview[]> {
  const applying: ApplyOptions = { settings, source: 'file', author: 'preview', dryRun: true };
  const { catalog } = await applyCatalog(database, edit, applying);
  const previews = [];
  for (const connection of chooseConnections(catalog, edit, options.connection)) {
    // Kafka is read first, so that no lock is held while waiting for it.
    const samples = await sampleConnection(settings, connection, options.sample);
    const { parcels, ...preview } = await sort(samples, connection, catalog, settings);
    const tables = await whenFree(() =>
      database.transaction(
        async (session) => {
          await migrateIn(session);
          await applyIn(session, edit, applying);
          await session.query(`set local lock_timeout = '${YIELD_AFTER}'`);
          const lander = new Lander(settings.registries);
          const landed = [];
          for (const table of catalog.tables.values()) {
            const own = parcels.get(table.name);
            if (own) landed.push(await previewTable(session, lander, table, own));
          }
          return landed;
        },
        { rollback: true, settings: TRANSACTION_SETTINGS },
      ),
    );
    previews.push({ ...preview, tables });
  }
  return previews;
}

async function whenFree<Result>(work: () => Promise<Result>): Promise<Result> {
  const deadlineMs = Date.now() + BUSY_FOR_MS;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (toWeirError(error).code !== 'database_busy' || Date.now() > deadlineMs) throw error;
    }
  }
}

function chooseConnections({ connections }: Catalog, edit: CatalogEdit, only: string | undefined): ConnectionSpec[] {
  const named = entriesOf(edit.document).flatMap(({ section, name }) => (section === 'connections' ? [name] : []));
  return (only === undefined ? named : [only]).map((name) => {
    const connection = connections.get(name);
    if (connection) return connection;
    throw new WeirError('not_found', `There is no connection ${name}`, { cure: suggest(name, connections.keys()) });
  });
}

function sampleConnection(settings: Settings, connection: ConnectionSpec, records: number): Promise<Sample[]> {
  if (connection.notices) {
    throw new WeirError(
      'usage_invalid',
      `Connection ${connection.name} reads notices of files, which cannot be previewed`,
      {
        cure: 'Preview the other connections one by one, with --connection.',
      },
    );
  }
  return withCluster(settings, connection.cluster, async (cluster) => {
    const topics = await topicNames(cluster, connection.topics);
    const samples = [];
    for (const topic of topics) samples.push(...(await sampleTopic(cluster, topic, records / topics.length)));
    return samples;
  });
}

async function sort(
  samples: Sample[],
  connection: ConnectionSpec,
  catalog: Catalog,
  settings: Settings,
): Promise<Omit<ConnectionPreview, 'tables'> & { parcels: Map<string, Parcel[]> }> {
  const { name, format, envelope, eventTime } = connection;
  const parcels: (Parcel & { table: string; events: number })[] = [];
  const failures: Failure[] = [];
  let skipped = 0;
  for (const { run, ...origin } of samples) {
    const sorted = await new Sorter(connection, catalog, settings.registries, origin).sort(run);
    for (const blob of sorted.blobs)
      parcels.push({ ...blob, ...origin, connection: name, format, envelope, eventTime });
    for (const { offset, code, message } of sorted.drops) failures.push({ ...origin, offset, code, message });
    skipped += sum(sorted.skipped, ({ events }) => events);
  }
  const events = sum(parcels, (parcel) => parcel.events) + skipped + failures.length;
  return { connection: name, events, skipped, failures, parcels: groupBy(parcels, ({ table }) => table) };
}
