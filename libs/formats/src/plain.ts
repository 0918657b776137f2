import { Char, Kind } from '@weir/fields';
import { readJson } from '@weir/json';
import type { Read } from './codec';

/** The whole message is one value, which is both `$` and a field called `value`. */
export function readAs(kind: Kind): Read {
  return (table, { bytes, start, end }) => {
    table.beginEvent();
    table.fill(table.root).setRange(kind, bytes, start, end, false);
    table.fill(table.members.named('value')).setRange(kind, bytes, start, end, false);
    return undefined;
  };
}

/** A key is a JSON object or string if it reads as one. Otherwise it is taken as it stands, so `007` keeps its zeros. */
export const readPlainKey: Read = (table, { bytes, start, end }) => {
  const first = bytes.buffer[start];
  if ((first === Char.OpenBrace || first === Char.Quote) && !readJson(table, bytes, start, end)) return undefined;
  table.beginEvent();
  table.fill(table.root).setRange(Kind.Binary, bytes, start, end, false);
  return undefined;
};
