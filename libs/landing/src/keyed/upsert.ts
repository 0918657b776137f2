import { WeirError } from '@weir/errors';
import type { Part } from '../rows/part';
import type { Constraints, KeyPart, UniqueIndex } from '../table/constraints';
import type { Target } from '../table/target';
import { attempt } from '../write/attempt';
import { applied, WriteContext, Written } from '../write/context';
import { applyInOrder } from '../write/in-order';
import { attemptInsert } from '../write/insert';
import { applyFolded } from './apply-folded';
import { keysAreIndependent } from './independence';
import { lastRowsOf } from './last-rows';
import { areOverwrites, overwrite, simplyOverwrites } from './overwrite';
import { upsertProgram } from './statements';

/** Beyond this, merging sparse rows into a few layouts costs less than a COPY for each. */
const MAX_DIRECT_PARTS = 8;

/**
 * Writes a slice of a keyed table in the fastest way that gives what applying its events one by one would: a plain
 * COPY while keys are new, else the net effect of each key, else indeed one by one.
 */
export async function upsert(context: WriteContext, parts: Part[]): Promise<Written> {
  const { session, target, staging, habits } = context;
  const constraints = await context.constraints();
  const keyIndex = findKeyIndex(target, constraints);

  if (!habits.keysRepeat && insertsAreInOrder(constraints, parts)) {
    const rowCount = await attemptInsert(context, parts);
    if (rowCount !== undefined) return applied(rowCount);
  }
  if (context.takesCopy && keysAreIndependent(target, constraints, keyIndex, parts)) {
    await staging.reset();
    const written = await attempt(session, async () => {
      const simple = simplyOverwrites(target, constraints, parts);
      const overwritten = simple ? await overwrite(context, keyIndex.parts, parts[0]) : undefined;
      return overwritten ?? applyFolded(context, constraints, keyIndex.parts, parts);
    });
    if (written) return written;
  }
  const written = await applyInOrder(context, parts, upsertProgram(context, constraints, keyIndex.parts));
  habits.keysRepeat = written.metStoredRow;
  return written;
}

/** Does what needs no database, for a caller that would otherwise wait for the slice before. */
export function prepareUpsert(target: Target, parts: Part[]): void {
  if (areOverwrites(target, parts)) lastRowsOf(target, parts[0]);
}

/** Whether inserting the parts as wholes, if that succeeds, is the same as applying their rows one by one. */
function insertsAreInOrder({ hasRowTriggers, hasLocalRules, foreignKeys }: Constraints, parts: Part[]): boolean {
  return (
    parts.length <= (hasRowTriggers ? 1 : MAX_DIRECT_PARTS) &&
    parts.every((part) => part.kind === 'rows' && !part.unavailable?.length) &&
    !hasLocalRules &&
    // One statement would accept a child that comes before its parent.
    !foreignKeys.some((foreignKey) => foreignKey.toItself)
  );
}

function findKeyIndex({ spec }: Target, { uniqueIndexes }: Constraints): UniqueIndex & { parts: KeyPart[] } {
  for (const { parts, ...index } of uniqueIndexes) {
    const fits = parts?.length === spec.key.length && parts.every((part) => spec.key.includes(part.column));
    if (fits && index.immediate) return { ...index, parts };
  }
  throw new WeirError('key_not_unique', `Table ${spec.name} has no unique index on (${spec.key.join(', ')})`);
}
