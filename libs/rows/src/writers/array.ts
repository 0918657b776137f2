import { Bytes, Char, Kind, Value } from '@weir/fields';
import { appendText, asText, JsonItems, readJsonValue } from '@weir/json';
import { Problem, wrongType } from '../problem';
import { writeText } from './text';
import { NULL_LENGTH, writeCell, Writer } from './writer';

const NOT_AN_ARRAY = wrongType('it is not an array');
const RAGGED = wrongType('its inner arrays differ in length or depth');
const MAX_DIMENSIONS = 6;

/** Nested arrays become dimensions, unless the elements are JSON and so can be arrays themselves. */
export function arrayWriter(elementOid: number, writeElement: Writer, elementsAreJson: boolean): Writer {
  const walkers = Array.from({ length: elementsAreJson ? 1 : MAX_DIMENSIONS }, () => new JsonItems());
  const lengths = new Int32Array(MAX_DIMENSIONS);

  function countDimensions(array: Value): number {
    let dimensions = 0;
    for (let inner = array; inner.kind === Kind.Array && dimensions < walkers.length; dimensions++) {
      const items = walkers[dimensions].open(inner);
      if (!items.next()) return dimensions + 1;
      inner = items.value;
    }
    return dimensions;
  }

  function writeLevel(array: Value, level: number, dimensions: number, out: Bytes): Problem | undefined {
    const items = walkers[level].open(array);
    const innermost = level === dimensions - 1;
    let length = 0;
    for (; items.next(); length++) {
      const { value } = items;
      if (!elementsAreJson && (value.kind === Kind.Array) === innermost) return RAGGED;
      let problem: Problem | undefined;
      if (!innermost) problem = writeLevel(value, level + 1, dimensions, out);
      else if (value.kind === Kind.Null) out.appendInt32(NULL_LENGTH);
      else problem = writeCell(writeElement, value, out);
      if (problem) return innermost ? { ...problem, reason: `in element ${length + 1}, ${problem.reason}` } : problem;
    }
    if (lengths[level] >= 0 && lengths[level] !== length) return RAGGED;
    lengths[level] = length;
    return undefined;
  }

  return (value, out) => {
    const array = value.kind === Kind.Array ? value : arrayInText(value, !elementsAreJson);
    if (!array) return NOT_AN_ARRAY;
    const dimensions = countDimensions(array);
    const header = out.extend(12 + 8 * dimensions);
    for (let level = 0; level < dimensions; level++) lengths[level] = -1;
    const problem = writeLevel(array, 0, dimensions, out);
    const { view } = out;
    view.setInt32(header, dimensions);
    view.setInt32(header + 4, 0); // PostgreSQL finds out for itself whether there are nulls.
    view.setUint32(header + 8, elementOid);
    for (let level = 0; level < dimensions; level++) {
      view.setInt32(header + 12 + 8 * level, lengths[level]);
      view.setInt32(header + 16 + 8 * level, 1);
    }
    return problem;
  };
}

/** For elements that only PostgreSQL can parse: the array as its literal, `{"a","b"}`. */
export function arrayLiteralWriter(writeElement: Writer): Writer {
  const writeQuoted: Writer = (value, out) => {
    if (value.kind === Kind.Null) return writeText(value, out);
    const start = out.length;
    const problem = writeElement(value, out);
    const text = out.buffer.toString('utf8', start, out.length);
    out.length = start;
    out.appendText(`"${text.replace(/["\\]/g, '\\$&')}"`);
    return problem;
  };
  // A literal is taken apart only if its elements need a look, since some types have a delimiter of their own.
  const guarded = writeElement !== writeText;
  const writeArray: Writer = (value, out) => {
    const array = value.kind === Kind.Array ? value : arrayInText(value, guarded);
    if (!array) return guarded ? NOT_AN_ARRAY : writeText(value, out);
    out.appendByte(Char.OpenBrace);
    for (let items = new JsonItems().open(array), index = 0; items.next(); index++) {
      if (index > 0) out.appendByte(Char.Comma);
      const problem = (items.value.kind === Kind.Array ? writeArray : writeQuoted)(items.value, out);
      if (problem) return problem;
    }
    out.appendByte(Char.CloseBrace);
    return undefined;
  };
  return writeArray;
}

const found = new Value();
const json = new Bytes();

/** An array that a text holds, as CSV cells do: in JSON's notation or, if `literals`, in PostgreSQL's. */
function arrayInText(value: Value, literals: boolean): Value | undefined {
  if (value.kind < Kind.Text || value.kind > Kind.Untyped) return undefined;
  json.length = 0;
  appendText(json, value);
  if (literals && json.length > 0 && json.buffer[0] === Char.OpenBrace) {
    const literal = asText(value).decode();
    if (literal.includes('\ufffd')) return undefined;
    json.length = 0;
    json.appendText(literal.replace(LITERAL_TOKEN, literalTokenAsJson));
  }
  return !readJsonValue(found, json, 0, json.length) && found.kind === Kind.Array ? found : undefined;
}

const LITERAL_TOKEN = /[{}]|"((?:[^"\\]|\\.)*)"|[^{},"\\\s](?:[^{},"\\]*[^{},"\\\s])?/gs;

function literalTokenAsJson(token: string, quoted?: string): string {
  if (quoted !== undefined) return JSON.stringify(quoted.replace(/\\(.)/gs, '$1'));
  if (token === '{' || token === '}') return token === '{' ? '[' : ']';
  return token.toLowerCase() === 'null' ? 'null' : JSON.stringify(token);
}
