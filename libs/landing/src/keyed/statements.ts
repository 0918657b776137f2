import { quoteIdentifier, quoteLiteral } from '@weir/database';
import type { Layout, Part } from '../rows/part';
import type { Constraints, KeyPart } from '../table/constraints';
import type { Target } from '../table/target';
import type { WriteContext } from '../write/context';
import { ADDRESS_SLOTS, COUNT_ROWS, RowProgram } from '../write/in-order';
import { insertStatement } from '../write/insert';
import { sameKey, storedSecond } from '../write/look-up';
import { unavailableRefusal } from '../write/row-tests';
import { comparedValue, stagedValue } from '../write/staging';

/** The SET list for the staged row `s`. Empty if the row has nothing but its key. */
export function assignments(target: Target, { columns, defaulted }: Layout): string {
  return [
    ...columns
      .filter((column) => target.isUpdatable(column))
      .map((column) => `${column.sqlName} = ${stagedValue(column)}`),
    ...defaulted.filter((column) => target.isUpdatable(column)).map((column) => `${column.sqlName} = default`),
  ].join(', ');
}

/** SQL: the stored row `t` stands, whatever the staged row `s` holds. */
function isOutdated({ spec, version }: Target): string {
  if (spec.onConflict === 'skip') return 'true';
  return version ? `coalesce(t.${version.sqlName} > ${comparedValue(version)}, false)` : 'false';
}

/** SQL: the staged row `s` replaces the stored row `t`. */
export const replaces = (target: Target, key: KeyPart[]): string =>
  `${sameKey(target, key)} and not ${isOutdated(target)}`;

const NOTE_OLD_TIME = 'old_seconds[cardinality(old_seconds) + 1] := stored_second;';

/**
 * What one event does to a keyed table. It looks before it inserts, because INSERT ... ON CONFLICT alone tests NOT NULL
 * and checks on a row that lacks the columns which the update would keep, and spends a number of every sequence.
 */
export function upsertProgram(
  { target, takesCopy }: WriteContext,
  { hasLocalRules }: Constraints,
  key: KeyPart[],
): RowProgram {
  const table = `${target.sqlName} t`;
  // Rules may forbid RETURNING, and an address is unique only within one partition or child.
  const remembers = takesCopy && !target.shape.partitioning && !hasLocalRules;
  const find = (where: string): string =>
    `select ${storedSecond(target)}, ${isOutdated(target)} into stored_second, outdated from ${table} where ${where};`;
  const atAddress = `t.ctid = weir_address and (${sameKey(target, key)}) is true`;
  // The index leads through every version that this transaction has made of a row, and a busy key has thousands.
  // So each update leaves its row's address under the key's hash. IS TRUE keeps the planner from that index.
  const recall = `weir_slot := 1 + (hashtext(concat(${target.key.map(({ index }) => `s.c${index}`)})) & ${
    ADDRESS_SLOTS - 1
  });
    weir_address := weir_addresses[weir_slot];
    if weir_address is not null then ${find(atAddress)} if not found then weir_address := null; end if; end if;`;
  return (part) => {
    if (part.kind === 'deletes') {
      return `delete from ${table} where ${sameKey(target, key)} returning ${storedSecond(target)} into stored_second;
        ${COUNT_ROWS} ${NOTE_OLD_TIME}`;
    }
    const set = assignments(target, part);
    const update = (where: string): string =>
      `update ${table} set ${set} where ${where} ${
        remembers ? 'returning t.ctid into weir_address' : ''
      }; ${COUNT_ROWS}`;
    const updateFound = `if weir_address is null then ${update(replaces(target, key))} else ${update(atAddress)} end if;
      ${remembers ? 'weir_addresses[weir_slot] := weir_address;' : ''} ${NOTE_OLD_TIME}`;
    return `${remembers ? recall : ''}
      if weir_address is null then ${find(sameKey(target, key))} end if;
      met_stored_row := met_stored_row or found;
      if not found then ${insertion(target, part)}
      elsif outdated then skipped[cardinality(skipped) + 1] := s.ordinal;
      else ${set && updateFound} end if;`;
  };
}

function insertion(target: Target, part: Part): string {
  const refusal = unavailableRefusal(target, part);
  if (!refusal) return `${insertStatement(target, part.columns)} ${onConflict(target, part)}; ${COUNT_ROWS}`;
  const { sqlState, message, column = '' } = refusal;
  return `raise sqlstate '${sqlState}' using message = ${quoteLiteral(message)}, column = ${quoteLiteral(column)};`;
}

/** For a key that the look missed: someone else has just inserted it, or a trigger respells it. */
function onConflict(target: Target, { columns, defaulted }: Layout): string {
  const set = [...columns, ...defaulted]
    .filter((column) => target.isUpdatable(column))
    .map(({ sqlName }) => `${sqlName} = excluded.${sqlName}`);
  const action =
    set.length > 0 && target.spec.onConflict === 'update'
      ? `update set ${set.join(', ')} where not ${isOutdated(target)}`
      : 'nothing';
  return `on conflict (${target.spec.key.map(quoteIdentifier).join(', ')}) do ${action}`;
}
