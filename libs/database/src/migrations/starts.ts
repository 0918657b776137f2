export const starts = `
-- When a connection's \`start\` was applied, and to which topics. Other topics that match the pattern appeared later.
create table weir.starts (
  connection text not null,
  pattern text, -- null for a list of topics
  topics text[] not null,
  latest boolean not null,
  applied_at timestamptz not null
);
create index on weir.starts (connection);

insert into weir.starts
select name, '^(?:' || (definition #>> '{topic,pattern}') || ')$',
  array(select topic from weir.read_holds where connection = name and topic <> ''), false, now()
from weir.catalog_entries
where section = 'connections' and definition #> '{topic,pattern}' is not null and name in (select connection from weir.positions);

-- While next_offset is short of end_offset: since when records have waited, and where the log ended at later times.
alter table weir.positions add backlog jsonb;
`;
