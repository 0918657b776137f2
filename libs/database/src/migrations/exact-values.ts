export const exactValues = `
-- Plain SQL cannot raise an error of its own. Immutable, so that a key that passes through it still finds its index.
create function weir.refuse_value(value anyelement, type_name text) returns anyelement language plpgsql immutable strict as $$
begin
  raise data_exception using message = format('%s cannot hold %L exactly', type_name, value);
end $$;
`;
