import type { Queryable } from '@weir/database';

export interface Check {
  name: string;
  /** A null stands for the whole row or a system column. */
  columns: (string | null)[];
  /** SQL over the unqualified names of the columns. */
  expression: string;
}

export interface DomainCheck {
  name: string;
  column: string;
  /** SQL over `VALUE`. */
  expression: string;
}

export interface KeyPart {
  column: string;
  /** As `operator(schema.=)`. A bare `=` would compare `citext` as text if its schema is off the search path. */
  equals: string;
  collation: string | null;
}

/** A unique index or an exclusion constraint. */
export interface UniqueIndex {
  name: string;
  /** All that it depends on. */
  columns: string[];
  /** Null unless it is a plain unique index over whole columns and all rows. */
  parts: KeyPart[] | null;
  immediate: boolean;
}

export interface ForeignKey {
  name: string;
  /** Ready for a FROM clause. */
  parent: string;
  parts: (KeyPart & { parentColumn: string })[];
  toItself: boolean;
  /** A query of the parent sees what the constraint does, and the constraint holds for the rows already stored. */
  predictable: boolean;
}

/** All that can make PostgreSQL refuse or alter a row, each kind in the order in which it is tested. */
export interface Constraints {
  domainChecks: DomainCheck[];
  checks: Check[];
  uniqueIndexes: UniqueIndex[];
  foreignKeys: ForeignKey[];
  /** Of the columns that have another than their type's. */
  collations: Record<string, string>;
  hasRowTriggers: boolean;
  /** These can change or swallow a row before any constraint sees it. */
  hasBeforeTriggers: boolean;
  /** A trigger after each row, or for each statement, can tell which rows came in one statement. */
  seesStatements: boolean;
  /** Some partition has a constraint of its own, or the table has children by plain inheritance. */
  hasLocalRules: boolean;
  readable: boolean;
}

const operator = (oid: string): string =>
  `(select format('operator(%s.%s)', oprnamespace::regnamespace, oprname) from pg_operator where oid = ${oid})`;

const collation = (oid: string): string =>
  `(select format('%s.%I', collnamespace::regnamespace, collname) from pg_collation where oid = ${oid})`;

const columnName = (table: string, number: string): string =>
  `(select attname from pg_attribute where attrelid = ${table} and attnum = ${number} and attnum > 0)`;

/** The columns of the `pg_index` row `i`, those in its expressions and its predicate included. */
export const INDEX_COLUMNS = `
  array(select attname::text from pg_attribute where attrelid = i.indrelid and (
    attnum = any((i.indkey::int2[])[0:i.indnkeyatts - 1]) or (i.indexprs is not null or i.indpred is not null) and attnum in (
      select refobjsubid from pg_depend where classid = 'pg_class'::regclass and objid = i.indexrelid and refobjid = i.indrelid)))`;

const ROW_TRIGGER = 1;
const BEFORE_ROW = ROW_TRIGGER | 2;
const INSERT_TRIGGER = 4;
const BTREE_EQUALS = 3;

const CONSTRAINTS = `
  with children as (
    select relid::oid from pg_partition_tree($1::oid) where level > 0
  ), triggers as (
    select tgtype from pg_trigger
    where tgrelid = any(array(select relid from children) || $1::oid)
      and not tgisinternal and tgenabled <> 'D'
  )
  select
    array(select json_build_object('name', conname, 'column', attname, 'expression', pg_get_expr(conbin, 0))
      from pg_attribute join pg_type own on own.oid = atttypid join pg_type base on base.oid = own.typbasetype
      join pg_constraint on contypid = own.oid and contype = 'c'
      where attrelid = $1 and base.typtype <> 'd' and own.typcollation = base.typcollation
      order by attnum, conname) as "domainChecks",
    array(select json_build_object('name', conname, 'expression', pg_get_expr(conbin, conrelid),
        'columns', array(select ${columnName('conrelid', 'number')} from unnest(conkey) number))
      from pg_constraint where conrelid = $1 and contype = 'c' order by conname) as checks,
    array(select json_build_object('name', (select relname from pg_class where oid = i.indexrelid),
        'columns', ${INDEX_COLUMNS}, 'immediate', i.indimmediate,
        'parts', case when i.indisunique and i.indisvalid and i.indpred is null and i.indexprs is null then array(
          select json_build_object('column', ${columnName('i.indrelid', 'i.indkey[place]')},
            'collation', ${collation('i.indcollation[place]')},
            'equals', ${operator(`(select amopopr from pg_opclass c join pg_amop on amopfamily = opcfamily
              where c.oid = i.indclass[place] and amopstrategy = ${BTREE_EQUALS}
                and amoplefttype = opcintype and amoprighttype = opcintype)`)})
          from generate_series(0, i.indnkeyatts - 1) place) end)
      from pg_index i where i.indrelid = $1 and (i.indisunique or i.indisexclusion) order by i.indexrelid) as "uniqueIndexes",
    array(select json_build_object('name', conname, 'toItself', confrelid = conrelid,
        'parent', case when relkind = 'p' then '' else 'only ' end || confrelid::regclass,
        'predictable', convalidated and confmatchtype = 's' and has_table_privilege(confrelid, 'select')
          and has_schema_privilege(relnamespace, 'usage') and not row_security_active(confrelid),
        'parts', array(
          select json_build_object('column', ${columnName('conrelid', 'own')}, 'equals', ${operator('equals')},
            'parentColumn', attname, 'collation', ${collation('attcollation')})
          from unnest(conkey, confkey, conpfeqop) part(own, theirs, equals)
          join pg_attribute on attrelid = confrelid and attnum = theirs))
      from pg_constraint k join pg_class parent on parent.oid = confrelid
      where conrelid = $1 and contype = 'f'
        -- A key to a partitioned table is repeated for each of its partitions.
        and not exists(select from pg_constraint whole where whole.oid = k.conparentid and whole.conrelid = $1)
      order by k.oid) as "foreignKeys",
    (select coalesce(json_object_agg(attname, ${collation('attcollation')}), '{}') from pg_attribute
      where attrelid = $1 and attcollation <> (select typcollation from pg_type where oid = atttypid)) as collations,
    exists(select from triggers where tgtype & ${ROW_TRIGGER} > 0) as "hasRowTriggers",
    exists(select from triggers where tgtype & ${BEFORE_ROW} = ${BEFORE_ROW}) as "hasBeforeTriggers",
    exists(select from triggers where tgtype & ${INSERT_TRIGGER} > 0 and tgtype & ${BEFORE_ROW} <> ${BEFORE_ROW}) as "seesStatements",
    (select relhassubclass and relkind = 'r' from pg_class where oid = $1)
      or exists(select from pg_constraint where conrelid = any(array(select relid from children))
        and contype in ('c', 'f', 'x') and coninhcount = 0 and conparentid = 0)
      or exists(select from pg_index where indrelid = any(array(select relid from children))
        and indisunique and not (select relispartition from pg_class where oid = indexrelid)) as "hasLocalRules",
    has_table_privilege($1::oid, 'select') as readable`;

export async function readConstraints(session: Queryable, tableOid: number): Promise<Constraints> {
  const [constraints] = await session.query<Constraints>(CONSTRAINTS, [tableOid]);
  return constraints;
}
