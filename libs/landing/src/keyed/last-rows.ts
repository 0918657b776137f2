import type { Part } from '../rows/part';
import { PartReader } from '../rows/row-index';
import type { Target } from '../table/target';

/** The last row of each key, in the order of the keys. */
export interface LastRows {
  keys: Float64Array;
  rows: Uint32Array;
}

const known = new WeakMap<Part, LastRows | undefined>();

export function hasIntegerKey({ key }: Target, part: Part): boolean {
  return key.length === 1 && ['int4', 'int8'].includes(key[0].shape.baseType) && part.columns.includes(key[0]);
}

/** Undefined if a key cannot be read exactly. It is remembered, so it can be worked out while PostgreSQL is busy. */
export function lastRowsOf(target: Target, part: Part): LastRows | undefined {
  if (!known.has(part)) known.set(part, findLastRows(target, part));
  return known.get(part);
}

function findLastRows(target: Target, part: Part): LastRows | undefined {
  const [column] = target.key;
  const reader = new PartReader(part, target.columns.length, [column]);
  const { view } = reader.bytes;
  const rowByKey = new Map<number, number>();
  for (let row = 0; row < part.rowCount; row++) {
    const start = reader.read(row).starts[column.index];
    const length = view.getInt32(start);
    if (length < 0) return undefined;
    const first = view.getInt32(start + 4);
    // A small integer is a quicker key of a map than a double.
    const fits = length === 4 || first === view.getInt32(start + 8) >> 31;
    const key = fits ? view.getInt32(start + length) : first * 2 ** 32 + view.getUint32(start + 8);
    if (!Number.isSafeInteger(key)) return undefined;
    rowByKey.set(key, row);
  }
  const keys = new Float64Array([...rowByKey.keys()]).sort();
  const rows = new Uint32Array(keys.length);
  for (let place = 0; place < keys.length; place++) rows[place] = rowByKey.get(keys[place]) as number;
  return { keys, rows };
}
