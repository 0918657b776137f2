import type { Stage } from '@weir/api-contract';
import type { Database } from '@weir/database';
import type { ErrorCode } from '@weir/errors';
import { HistoryReader, Scope, scopeSql } from './history/reader';

export interface FailureGroup {
  kind: 'permanent' | 'transient';
  stage: Stage;
  table: string | null;
  connection: string | null;
  code: ErrorCode;
  count: number;
  firstAt: Date;
  lastAt: Date;
  /** The newest message. It can quote event data. */
  sample: string;
}

export interface Failures {
  fromMs: number;
  toMs: number;
  groups: FailureGroup[];
  omittedGroups: number;
}

/** The dead letters that still wait and the attempts that failed, by table and code: the largest groups first. */
export function readFailures(
  database: Database,
  scope: Scope & { kind?: FailureGroup['kind']; limit: number },
): Promise<Failures> {
  const inScope = scopeSql(scope);
  return HistoryReader.open(database, scope, async ({ session, range, covered }) => {
    const groups = await session.query<FailureGroup & { groups: number }>(
      `with permanent as (
         select case when on_read then 'data_connection' else 'storage_engine' end as stage, table_name, connection, code,
           count, first_at, last_at, last_id
         from (
           select batch_id is null as on_read, table_name, connection, code, count(*), min(dropped_at) as first_at,
             max(dropped_at) as last_at, max(id) as last_id
           from weir.dead_letter_log
           where replayed_at is null and dropped_at >= to_timestamp($1) and dropped_at < to_timestamp($2) group by 1, 2, 3, 4
         ) letters where ${inScope}
       ), attempts as (
         select stage, table_name, connection, code, count(*), min(at) as first_at, max(at) as last_at, null::bigint
         from weir.failure_log where at >= to_timestamp($1) and at < to_timestamp($2) group by 1, 2, 3, 4
       ), feeds as materialized (select * from weir.catalog_feeds where ${inScope}),
       -- An attempt names a table or a connection, and the catalog supplies the other.
       transient as (
         select * from attempts a
         where ${inScope} or exists (select from feeds f where f.table_name = a.table_name or f.connection = a.connection)
       ), largest as (
         select *, count(*) over () as groups
         from (select 'permanent' as kind, * from permanent union all select 'transient', * from transient) failures
         where kind = coalesce($4, kind) order by kind, count desc, table_name, code limit $3
       )
       select kind, stage, table_name as "table", connection, code, count, first_at as "firstAt", last_at as "lastAt", groups,
         coalesce(
           (select message from weir.dead_letter_log where id = last_id),
           (select message from weir.failure_log l where at = last_at and l.code = g.code
              and (l.table_name, l.connection) is not distinct from (g.table_name, g.connection) limit 1)) as sample
       from largest g order by kind, count desc, table_name, code`,
      [range.fromS, range.toS, scope.limit, scope.kind],
    );
    return { ...covered, groups, omittedGroups: (groups[0]?.groups ?? 0) - groups.length };
  });
}
