import { quoteLiteral, serverError } from '@weir/database';
import { Refusal, ROW_SQL_STATES } from '../refusals/refusal';
import { columnsOf, filterParts, Part } from '../rows/part';
import type { Column } from '../table/target';
import { attemptCopy } from './attempt';
import type { WriteContext, Written } from './context';
import { insertStatement } from './insert';
import { isStagedAsText, stagedValue } from './staging';

/**
 * PL/pgSQL that applies the staged row `s`. It adds to `written`, may append to `skipped` and `old_seconds`, and may use
 * `stored_second`, `outdated`, `met_stored_row`, `weir_addresses`, `weir_slot` and `weir_address`.
 * The stored row is `t`, whose columns hide variables of the same name.
 */
export type RowProgram = (part: Part) => string;

export interface WrittenInOrder extends Written {
  metStoredRow: boolean;
}

export const COUNT_ROWS = 'get diagnostics counted = row_count; written := written + counted;';

/** A power of two, above the number of keys that can be busy in one slice. */
export const ADDRESS_SLOTS = 16_384;

/** Where refusals are at least this far apart, so many rows are tried in one statement. */
const STRIDE_ROWS = 16;

/**
 * The general way, and the definition of what every faster one must give: each row by itself, in source order, with
 * a refused row costing only itself. Without a program, the rows are inserted.
 */
export async function applyInOrder(
  context: WriteContext,
  parts: Part[],
  program?: RowProgram,
): Promise<WrittenInOrder> {
  const { session, staging } = context;
  const columns = columnsOf(parts);
  await staging.reset();
  const { load, statement, rows } = staging.prepareLoad(parts, columns);
  const unstaged = await stageWhatFits(context, statement, rows);
  const insert = (part: Part, from = ''): string =>
    `${insertStatement(context.target, part.columns)} ${from}; ${COUNT_ROWS}`;
  const oneByOne = `for place in first_row .. last_row loop
    failed_row := place; s := staged[place]; ${dispatch(parts.map((part) => (program ?? insert)(part)))}
  end loop;`;
  const together =
    !program && (await insertsAsOne(context, parts))
      ? insert(parts[0], 'from unnest(array(select staged[n] from generate_series(first_row, last_row) n)) s')
      : undefined;
  const block = loop(staging.sqlName, load, { oneByOne, together }, columns);
  // DO returns nothing, and a function would be one more object in the catalog.
  const [{ written }] = await session.query<{ written: WrittenInOrder }>(
    `do ${quoteLiteral(block)}; select current_setting('weir.written')::json as written`,
  );
  return { ...written, refusals: [...unstaged, ...written.refusals] };
}

/** Whether one INSERT of several rows does just what an INSERT for each would. A trigger before each row cannot tell. */
async function insertsAsOne(context: WriteContext, parts: Part[]): Promise<boolean> {
  if (parts.length > 1 || !context.takesCopy) return false;
  const { seesStatements, hasLocalRules, foreignKeys } = await context.constraints();
  return !seesStatements && !hasLocalRules && !foreignKeys.some((foreignKey) => foreignKey.toItself);
}

/** Even the staging table refuses a few values, such as text outside the database's encoding. Halving finds them. */
async function stageWhatFits(context: WriteContext, statement: string, rows: Part): Promise<Refusal[]> {
  const result = await attemptCopy(context.session, statement, rows.copyData);
  if (!(result instanceof Error)) return [];
  if (rows.rowCount === 1)
    return [{ ordinal: rows.ordinals[0], sqlState: serverError(result)?.code ?? '', message: result.message }];
  const firstHalf = new Set(Array.from(rows.ordinals).slice(0, rows.rowCount >> 1));
  const refusals: Refusal[][] = [];
  for (const wanted of [true, false]) {
    const [half] = filterParts([rows], (ordinal) => firstHalf.has(ordinal) === wanted);
    refusals.push(await stageWhatFits(context, statement, half));
  }
  return refusals.flat();
}

/** Picks the program of the row's part by halving, since sparse events can make hundreds of parts. */
function dispatch(programs: string[], first = 0): string {
  if (programs.length === 1) return programs[0];
  const half = programs.length >> 1;
  return `if s.part < ${first + half} then ${dispatch(programs.slice(0, half), first)}
    else ${dispatch(programs.slice(half), first + half)} end if;`;
}

/** A failed conversion does not say which column it was for, so each is tried alone. */
function blameColumn(columns: Column[]): string {
  const tries = columns.map(
    (column) => `culprit := ${quoteLiteral(column.name)}; 
      declare assigned ${column.shape.typeName} := ${stagedValue(column)}; begin end;`,
  );
  return `begin ${tries.join(' ')} culprit := null; exception when others then null; end;`;
}

const FIRST_USER_OID = 16_384;

/** Whether PostgreSQL can refuse the column's staged value as such: it has yet to be parsed, or has a domain. */
export const isConverted = (column: Column): boolean =>
  isStagedAsText(column) || column.shape.typeOid >= FIRST_USER_OID;

/**
 * An exception block for each row would spend a transaction id on each, and more than 64 of those in one transaction
 * slow every snapshot on the server. So one block runs until a row fails, and the rows before it are then applied
 * again outside any block. Variables are not rolled back, so counts are restored and lists lose their repeats.
 *
 * Both ways apply the rows from `first_row` to `last_row`. A stride that fails `together` is tried again `oneByOne`.
 */
function loop(
  stagingName: string,
  load: number,
  { oneByOne, together }: { oneByOne: string; together?: string },
  columns: Column[],
): string {
  return `
    #variable_conflict use_column
    declare
      staged ${stagingName}[] := array(select r from ${stagingName} r where r.load = ${load} order by r.ordinal);
      s ${stagingName};
      next_row int := 1; failed_row int; first_row int; last_row int;
      striding boolean := ${together !== undefined}; refused_row int := 0;
      written int8 := 0; written_before int8; counted int8;
      skipped int[] := '{}'; old_seconds float8[] := '{}'; stored_second float8; outdated boolean;
      met_stored_row boolean := false;
      weir_addresses tid[] := array_fill(null::tid, array[${ADDRESS_SLOTS}]); weir_slot int; weir_address tid;
      refusals json[] := '{}';
      state text; message text; in_schema text; in_table text; in_constraint text; in_column text; culprit text;
    begin
      loop
        written_before := written;
        begin
          first_row := next_row; last_row := cardinality(staged);
          if striding then
            while first_row <= cardinality(staged) loop
              failed_row := first_row; last_row := least(first_row + ${STRIDE_ROWS - 1}, cardinality(staged));
              ${together ?? ''}
              first_row := last_row + 1;
            end loop;
          else ${oneByOne} end if;
          exit;
        exception when ${ROW_SQL_STATES.map((state) => `sqlstate '${state}'`).join(' or ')} then
          get stacked diagnostics state = returned_sqlstate, message = message_text, in_schema = schema_name,
            in_table = table_name, in_constraint = constraint_name, in_column = column_name;
        end;
        if not striding then
          culprit := null;
          if in_table = '' then ${blameColumn(columns.filter(isConverted))} end if;
          refusals[cardinality(refusals) + 1] := json_strip_nulls(json_build_object(
            'ordinal', s.ordinal, 'sqlState', state, 'message', left(message, 500), 'schema', nullif(in_schema, ''),
            'table', nullif(in_table, ''), 'constraint', nullif(in_constraint, ''),
            'column', coalesce(nullif(in_column, ''), culprit)));
        end if;
        written := written_before; first_row := next_row; last_row := failed_row - 1;
        if striding then
          next_row := failed_row; striding := false;
        else
          next_row := failed_row + 1;
          striding := ${together !== undefined} and failed_row - refused_row >= ${STRIDE_ROWS};
          refused_row := failed_row;
        end if;
        if first_row <= last_row then ${together ?? oneByOne} end if;
      end loop;
      perform set_config('weir.written', json_build_object('rowCount', written, 'refusals', refusals,
        'metStoredRow', met_stored_row,
        'skipped', array(select distinct unnest(skipped)), 'oldSeconds', array(select distinct unnest(array_remove(old_seconds, null))))::text, true);
    end`;
}
