import type { Client } from 'pg';
import { PARTITIONS } from '../backlog/backlog';

const TABLES = 200;
const DAYS = 30;

const tableName = (index: number): string => `schema${index % 10}.table${index}`;
const forEachTable = (entry: (index: number) => [string, object]): object =>
  Object.fromEntries(Array.from({ length: TABLES }, (_, index) => entry(index)));

/** Each table has a connection and an hourly probe of its own. */
export function catalogOf(topics: string[]): object {
  return {
    tables: forEachTable((index) => [
      tableName(index),
      { columns: { id: 'bigint', at: 'timestamptz' }, metricTime: 'at' },
    ]),
    connections: forEachTable((index) => [
      `feed${index}`,
      { topic: topics[index % topics.length], table: tableName(index) },
    ]),
    probes: forEachTable((index) => [
      `probe${index}`,
      { table: tableName(index), per: 'hour', metrics: ['rows', 'id.max'] },
    ]),
  };
}

const FEEDS = 'create temporary table feeds as select * from weir.catalog_feeds';

/** The last 25 seconds are not rolled up, which is the most that there ever are. */
const STEPS = `
  update weir.history_tiers set rolled_until_s = (date_part('epoch', now())::bigint - 25) / step_s * step_s;
  create temporary table steps as
  select step_s, generate_series(rolled_until_s - least(kept_s, ${DAYS} * 86400), rolled_until_s - 1, step_s) as at_s
  from weir.history_tiers order by 2`;

/** Gives every column of a history table a value. Histograms have 24 buckets in use, which span a factor of 256. */
async function fillHistory(client: Client, table: string): Promise<void> {
  const { rows: columns } = await client.query(
    `select column_name as name, data_type as type from information_schema.columns
     where (table_schema, table_name) = ('weir', $1) order by ordinal_position`,
    [table],
  );
  const isByTable = columns.some(({ name }) => name === 'table_name');
  const histogram = `'${'1234'.padStart(16, '0').repeat(24)}'::numeric`;
  const values = columns.map(({ name, type }) =>
    type === 'numeric' ? histogram : type === 'double precision' ? 'step_s * random()' : name,
  );
  await client.query(
    `insert into weir.${table} select ${values} from steps${isByTable ? ', feeds' : ''} order by at_s`,
  );
}

/** The ledger's own logs, as full as its upkeep lets them get at one batch a second for each table. */
const LOGS = `
  insert into weir.batch_log (id, table_name, seal_reason, blobs, events, bytes, discovered_at, opened_at, sealed_at, dispatched_at,
    landed_at, stored, skipped, dropped, row_count, ranges)
  select gen_random_uuid(), table_name, 'time', 4, 1000, 200000, at - interval '1100 ms', at - interval '1090 ms',
    at - interval '90 ms', at - random() * interval '80 ms', at, 1000, 0, 0, 1000, '[]'
  from (select now() - (n + random()) * interval '1 s' as at, table_name from generate_series(${
    1e6 / TABLES
  } - 1, 0, -1) n, feeds) landings;

  insert into weir.count_history (at, connection, table_name, received, stored, lateness, disorder)
  select at, connection, table_name, 60000, 60000, array_fill(9, array[25]), array_fill(9, array[25])
  from (select generate_series(date_trunc('hour', now()) - interval '${DAYS} days', now(), '1 hour') union
        select generate_series(date_trunc('hour', now()) - interval '2 days', now(), '1 min') order by 1) times (at), feeds;

  insert into weir.counts (connection, table_name, received, stored, dropped) select connection, table_name, 1e9 + 500, 1e9, 500 from feeds;
  insert into weir.count_deltas (at, connection, table_name, received, stored, lateness, disorder)
  select now() - n * interval '200 ms', connection, table_name, 200, 200, array[0, 150, 50], array[200] from generate_series(1, 50) n, feeds;

  insert into weir.dead_letter_log (connection, table_name, "offset", event_index, code, message, payload, headers, source, bytes, dropped_at)
  select connection, table_name, n, 0, 'value_out_of_range', 'id: 1e30 does not fit bigint', repeat('x', 200)::bytea, '[]', '{}', 200,
    now() - n * interval '${DAYS} days' / 500
  from generate_series(500, 1, -1) n, feeds;

  insert into weir.failure_log (at, stage, table_name, code, message)
  select now() - n * interval '${DAYS} days' / 100, 'storage_engine', table_name, 'database_busy', 'The table is locked'
  from generate_series(100, 1, -1) n, feeds;

  insert into weir.probe_points (probe, metric, per, slice, group_key, group_id, target, slice_start, slice_end, value, status, revision, computed_at)
  select replace(connection, 'feed', 'probe'), metric, 'hour', at::text, '{}', md5('{}')::uuid, table_name, at, at + interval '1 hour', 1000, 'ok', 1, at
  from generate_series(now() - interval '${DAYS} days', now(), '1 hour') at, feeds, unnest(array['rows', 'id.max']) metric`;

/** Writes what Weir would hold after 30 days in which every table landed a batch each second. */
export async function seedHistory(client: Client): Promise<void> {
  await client.query(`set synchronous_commit = off; ${FEEDS}; ${STEPS}; ${LOGS}`);
  await client.query(
    `insert into weir.positions (connection, topic, partition, first_offset, next_offset, end_offset, watermark, read_at)
     select name, definition ->> 'topic', generate_series(0, ${PARTITIONS - 1}), 0, 0, 0, now(), now()
     from weir.catalog_entries where section = 'connections'`,
  );
  for (const family of ['flow', 'batch', 'retry', 'queue', 'slot']) await fillHistory(client, `${family}_history`);
  for (const family of ['flow', 'batch', 'queue']) await fillHistory(client, `${family}_totals`);
  await client.query('vacuum analyze');
}
