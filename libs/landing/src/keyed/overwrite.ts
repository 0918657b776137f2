import { Part, pickRows } from '../rows/part';
import type { Constraints, KeyPart } from '../table/constraints';
import type { Target } from '../table/target';
import { applied, WriteContext, Written } from '../write/context';
import { isConverted } from '../write/in-order';
import { insertParts } from '../write/insert';
import { sameKey } from '../write/look-up';
import { rowTests } from '../write/row-tests';
import { testsAreComplete } from './independence';
import { hasIntegerKey, lastRowsOf } from './last-rows';
import { assignments } from './statements';

/** Whole rows under an integer key, and no need to know what they replace: the commonest upsert. */
export function areOverwrites(target: Target, parts: Part[]): boolean {
  const { key, spec, version } = target;
  const [part] = parts;
  return (
    parts.length === 1 &&
    part.kind === 'rows' &&
    !part.unavailable?.length &&
    hasIntegerKey(target, part) &&
    part.columns.length > 1 &&
    part.columns.every((column) => !isConverted(column) && (column === key[0] || target.isUpdatable(column))) &&
    spec.onConflict === 'update' &&
    spec.metricTime === undefined &&
    version === undefined
  );
}

/** An event that a later one hides never reaches PostgreSQL, so nothing may be able to refuse it. */
export function simplyOverwrites(target: Target, constraints: Constraints, parts: Part[]): boolean {
  return (
    areOverwrites(target, parts) &&
    rowTests(target, constraints, parts).length === 0 &&
    testsAreComplete(target, constraints, [], parts)
  );
}

/**
 * Keeps the last event of each key, updates the keys that are stored and copies the rest. Unlike `applyFolded` it
 * compares keys itself, and visits a stored row once. Returns undefined if it cannot read a key exactly.
 */
export async function overwrite(context: WriteContext, key: KeyPart[], part: Part): Promise<Written | undefined> {
  const { session, target, habits } = context;
  const last = lastRowsOf(target, part);
  if (!last) return undefined;
  const { keys, rows } = last;
  const [{ highest }] = await session.query<{ highest: number | null }>(
    `select max(${target.key[0].sqlName})::float8 as highest from ${target.sqlName}`,
  );
  let perhapsStored = 0;
  while (highest !== null && keys[perhapsStored] <= highest) perhapsStored++;
  // In the index's order, one key's pages are still at hand for the next.
  const updated =
    perhapsStored > 0 ? await updateStored(context, key, pickRows(part, rows.subarray(0, perhapsStored))) : [];
  const stored = new Set(updated);
  const missed: number[] = [];
  for (let place = 0; place < keys.length; place++) if (!stored.has(keys[place])) missed.push(rows[place]);
  habits.keysRepeat = updated.length > 0 || keys.length < part.rowCount;
  return applied(updated.length + (missed.length > 0 ? await insertParts(context, [pickRows(part, missed)]) : 0));
}

/** Returns the keys that were stored. */
async function updateStored({ session, target, staging }: WriteContext, key: KeyPart[], part: Part): Promise<number[]> {
  await staging.loadAlone(part);
  // Either join would read the whole table, which the statistics take for small while a backlog fills it.
  await session.execute('set local enable_hashjoin = off; set local enable_mergejoin = off');
  const [{ keys }] = await session.query<{ keys: number[] | null }>(`
    with updated as (
      update ${target.sqlName} t set ${assignments(target, part)}
      from ${staging.sqlName} s where ${sameKey(target, key)} returning t.${target.key[0].sqlName} as key
    ) select to_json(array_agg(key)) as keys from updated`);
  await session.execute('set local enable_hashjoin to default; set local enable_mergejoin to default');
  return keys ?? [];
}
