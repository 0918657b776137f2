/**
 * Most charts show all tables together or a few of them, and either would read every table's rows. The totals answer the
 * first, and the index the second.
 */
export const historyTotals = ['flow', 'batch', 'queue']
  .map(
    (family) => `
create table weir.${family}_totals (like weir.${family}_history including indexes)
  with (toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0.05);
alter table weir.${family}_totals drop table_name, drop if exists connection;
do $$ begin
  execute (
    select format('insert into weir.${family}_totals select step_s, at_s, %s from weir.${family}_history group by 1, 2',
      string_agg(format('%s(%I)', case when attname ~ '_(max|age_ms|delay_ms)$' then 'max' else 'sum' end, attname), ', ' order by attnum))
    from pg_attribute where attrelid = 'weir.${family}_totals'::regclass and attnum > 2 and not attisdropped);
end $$;
create index on weir.${family}_history (step_s, table_name, at_s);`,
  )
  .join('\n');
