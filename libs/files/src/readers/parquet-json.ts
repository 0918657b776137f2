import { Bytes, Char, Kind, Value } from '@weir/fields';
import { avroLogicalType } from '@weir/formats';
import { appendComma, appendJson, appendKey, appendQuoted } from '@weir/json';
import type { SchemaElement, SchemaTree } from 'hyparquet';

/** Appends one value of a Parquet column as JSON. Without `out` it only checks the value. */
export type Printer = (value: unknown, out?: Bytes) => void;

const cell = new Value();
const scratch = new Bytes();

/** Follows the library's rules for lists and maps, whose inner groups it leaves out of the values. */
export function printerOf(node: SchemaTree, asItem = false): Printer {
  const print = !asItem && node.element.repetition_type === 'REPEATED' ? list(printerOf(node, true)) : single(node);
  return (value, out) => (value === null || value === undefined ? out?.appendText('null') : print(value, out));
}

function single({ element, children }: SchemaTree): Printer {
  if (children.length === 0) return leaf(element);
  const [inner] = children;
  const meaning = element.logical_type?.type ?? element.converted_type;
  if (meaning === 'LIST')
    return list(inner.children.length === 1 ? printerOf(inner.children[0]) : printerOf(inner, true));
  if (meaning === 'MAP') return map(printerOf(inner.children[1]));
  const members = (children as SchemaTree[]).map((child) => {
    const { name } = child.element;
    return { name, key: Bytes.of(`${JSON.stringify(name)}:`), print: printerOf(child) };
  });
  return (value, out) => {
    out?.appendByte(Char.OpenBrace);
    for (const { name, key, print } of members) {
      if (out) appendKey(out, key);
      print((value as Record<string, unknown>)[name], out);
    }
    out?.appendByte(Char.CloseBrace);
  };
}

function list(print: Printer): Printer {
  return (items, out) => {
    out?.appendByte(Char.OpenBracket);
    for (const item of items as unknown[]) {
      if (out) appendComma(out);
      print(item, out);
    }
    out?.appendByte(Char.CloseBracket);
  };
}

function map(print: Printer): Printer {
  return (entries, out) => {
    out?.appendByte(Char.OpenBrace);
    for (const [name, value] of Object.entries(entries as object)) {
      if (out) appendComma(out);
      out?.appendText(`${JSON.stringify(name)}:`);
      print(value, out);
    }
    out?.appendByte(Char.CloseBrace);
  };
}

/** The library would make doubles of decimals and cut times to milliseconds, so their annotations are taken from it. */
function leaf(element: SchemaElement): Printer {
  const name = avroNameOf(element);
  const { logical_type: annotation } = element;
  const meaning = avroLogicalType(name, annotation?.type === 'DECIMAL' ? annotation.scale : element.scale);
  if (meaning) element.converted_type = element.logical_type = undefined;
  const kind = annotation?.type ?? element.converted_type;
  if (['STRING', 'UTF8', 'ENUM', 'JSON'].includes(kind)) return text(element, kind === 'JSON');
  return (value, out) => {
    if (typeof value === 'string') return out?.appendText(JSON.stringify(value));
    if (!meaning && (typeof value === 'boolean' || typeof value === 'bigint')) return out?.appendText(String(value));
    scratch.length = 0;
    if (value instanceof Uint8Array) setBinary(value);
    else if (name === 'decimal') setBinary(bigEndian(value as number | bigint));
    else setNumber(value as number | bigint, element.type === 'FLOAT');
    if (meaning && !meaning(cell, scratch)) throw new Error(`${element.name} holds a value that is no ${name}`);
    if (out) appendJson(out, cell);
  };
}

/** Text stays bytes, since decoding it would cost more than all the rest. Landing checks that it is UTF-8. */
function text(element: SchemaElement, isJson: boolean): Printer {
  element.converted_type = element.logical_type = undefined;
  return (value, out) => {
    if (!out) return;
    scratch.length = 0;
    setBinary(value as Uint8Array);
    if (isJson) out.append(scratch, 0, scratch.length);
    else appendQuoted(out, scratch, 0, scratch.length);
  };
}

function setBinary(bytes: Uint8Array): void {
  const start = scratch.extend(bytes.length);
  scratch.buffer.set(bytes, start);
  cell.setRange(Kind.Binary, scratch, start, scratch.length, false);
}

function setNumber(number: number | bigint, isFloat: boolean): void {
  cell.number = Number(number);
  cell.kind =
    Number.isSafeInteger(cell.number) && !Object.is(number, -0) ? Kind.Integer : isFloat ? Kind.Float : Kind.Double;
  if (typeof number === 'number' || cell.kind === Kind.Integer) return;
  scratch.appendText(String(number));
  cell.setRange(Kind.Number, scratch, 0, scratch.length, true);
}

const long = Buffer.alloc(8);

function bigEndian(integer: number | bigint): Buffer {
  long.writeBigInt64BE(BigInt(integer));
  return long;
}

/** Parquet's logical types have the same encodings as Avro's. */
function avroNameOf({ type, logical_type: logical, converted_type: converted }: SchemaElement): string | undefined {
  if (type === 'INT96') return 'timestamp-nanos';
  if (logical?.type === 'TIME') return `time-${logical.unit.toLowerCase()}`;
  if (logical?.type !== 'TIMESTAMP') return (logical?.type ?? converted)?.toLowerCase().replace('_', '-');
  return `${logical.isAdjustedToUTC ? '' : 'local-'}timestamp-${logical.unit.toLowerCase()}`;
}
