import { Bytes, Char, Fault, Field, FieldTable, Kind, Members, skipByteOrderMark, Value } from '@weir/fields';
import { FAILED, skipPlainText, Tokenizer } from './tokenizer';

const tokens = new Tokenizer();
let afterName = 0;

/** Fills `table` from one JSON text. */
export function readJson(table: FieldTable, bytes: Bytes, start: number, end: number): Fault | undefined {
  table.beginEvent();
  return readJsonInto(table, table.root, bytes, skipByteOrderMark(bytes.buffer, start, end), end);
}

/** Fills one field of the current event, and the fields inside it, from one JSON text. */
export function readJsonInto(
  table: FieldTable,
  field: Field,
  bytes: Bytes,
  start: number,
  end: number,
): Fault | undefined {
  tokens.open(bytes, end);
  return finish(start, readField(table, field, tokens.skipSpace(start), 0));
}

/** Checks one JSON text and describes it in `value`. */
export function readJsonValue(value: Value, bytes: Bytes, start: number, end: number): Fault | undefined {
  tokens.open(bytes, end);
  const first = tokens.skipSpace(start);
  const after = tokens.skipValue(first, 0);
  keepValue(tokens, value, first, after);
  return finish(start, after);
}

/** Describes in `value` what `from` has just stepped over. */
export function keepValue(from: Tokenizer, value: Value, start: number, end: number): void {
  const kind = from.kind;
  const quotes = kind === Kind.Text || kind === Kind.EscapedText ? 1 : 0;
  value.setRange(kind, from.bytes, start + quotes, end - quotes, from.unstorableAt < start);
}

function readField(table: FieldTable, field: Field, start: number, depth: number): number {
  const end = readInside(table, field, start, depth);
  keepValue(tokens, table.fill(field), start, end);
  return end;
}

function readInside(table: FieldTable, field: Field, at: number, depth: number): number {
  const byte = tokens.peek(at);
  if (byte === Char.OpenBrace && field.lastObject) return skipRepeated(field.lastObject, at, depth);
  if (byte === Char.OpenBrace && field.members) return readMembers(table, field.members, at, depth + 1);
  if (byte === Char.OpenBracket && field.elements) return readElements(table, field.elements, at, depth + 1);
  return tokens.skipValue(at, depth);
}

/** The hottest loop in Weir. It looks at bytes itself wherever a call would cost more than the look. */
function readMembers(table: FieldTable, members: Members, start: number, depth: number): number {
  const { bytes, end } = tokens;
  const { buffer, view } = bytes;
  const { eventNumber } = table;
  const topLevel = members === table.members;
  let previous = members.opening;
  let at = tokens.skipSpace(start + 1);
  if (tokens.peek(at) === Char.CloseBrace) return tokens.close(at, Kind.Object);
  for (;;) {
    // Producers mostly keep their order, so one comparison usually replaces scanning, hashing and looking up the name.
    const guess = previous.follower;
    let field: Field | undefined;
    if (guess !== undefined && guess.isAt(view, at, end)) {
      field = guess.owner;
      at += guess.length;
    } else {
      field = readName(members, previous, at);
      if (field === undefined) return FAILED;
      at = afterName;
    }
    if (field.seenIn === eventNumber) field.forgetInside();
    else if (!field.used && topLevel) table.fillTopLevel(field);

    if (at >= end || buffer[at] <= Char.Space) at = tokens.skipSpace(at);
    const valueStart = at;
    // Plain text is the commonest value by far, and needs nothing of the tokenizer's state.
    const textEnd = at < end && buffer[at] === Char.Quote ? skipPlainText(view, at + 1, end) : end;
    if (textEnd < end && buffer[textEnd] === Char.Quote) {
      table.fill(field).setRange(Kind.Text, bytes, valueStart + 1, textEnd, true);
      at = textEnd + 1;
    } else {
      at = field.isLeaf ? tokens.skipValue(at, depth) : readInside(table, field, at, depth);
      if (at === FAILED) return FAILED;
      keepValue(tokens, table.fill(field), valueStart, at);
    }

    if (at >= end || buffer[at] !== Char.Comma) {
      at = tokens.skipSpace(at);
      if (tokens.peek(at) !== Char.Comma) return tokens.close(at, Kind.Object);
    }
    if (++at < end && buffer[at] <= Char.Space) at = tokens.skipSpace(at);
    previous = field;
  }
}

/** Looks up a name that was not guessed, and sets `afterName` to the position past its colon. */
function readName(members: Members, previous: Field, start: number): Field | undefined {
  const nameEnd = tokens.skipName(start);
  if (nameEnd === FAILED || (afterName = tokens.skipColon(nameEnd)) === FAILED) return undefined;
  const field = members.spelled(tokens.bytes, start, nameEnd, decodeName);
  if (field.seenIn >= 0 && field.jsonKey().recognisable) previous.follower = field.jsonKey();
  return field;
}

function readElements(table: FieldTable, elements: Map<number, Field>, start: number, depth: number): number {
  let at = tokens.skipSpace(start + 1);
  if (tokens.peek(at) === Char.CloseBracket) return tokens.close(at, Kind.Array);
  for (let index = 0; ; index++) {
    const field = elements.get(index);
    if ((at = field ? readField(table, field, at, depth) : tokens.skipValue(at, depth)) === FAILED) return FAILED;
    at = tokens.skipSpace(at);
    if (tokens.peek(at) !== Char.Comma) return tokens.close(at, Kind.Array);
    at = tokens.skipSpace(at + 1);
  }
}

function skipRepeated(last: Bytes, start: number, depth: number): number {
  if (last.length > 0 && start + last.length <= tokens.end && tokens.bytes.matches(start, last)) {
    tokens.kind = Kind.Object;
    return start + last.length;
  }
  const end = tokens.skipValue(start, depth);
  last.length = 0;
  if (end !== FAILED && tokens.unstorableAt < start) last.append(tokens.bytes, start, end);
  return end;
}

function decodeName({ buffer }: Bytes, start: number, end: number): string {
  const name = buffer.toString('utf8', start + 1, end - 1);
  return name.includes('\\') ? JSON.parse(`"${name}"`) : name;
}

function finish(start: number, after: number): Fault | undefined {
  if (after !== FAILED) {
    const rest = tokens.skipSpace(after);
    if (rest === tokens.end) return undefined;
    tokens.fail(rest, 'expected nothing after the value (several values in a message need `format: ndjson`)');
  }
  return { code: 'invalid_json', message: `Not valid JSON: ${explain(start)}.` };
}

function explain(start: number): string {
  const { failedAt, failure, end } = tokens;
  if (start === end) return 'the message is empty';
  const first = tokens.peek(start);
  if (first === 0) return 'it starts with a zero byte, as Avro, Protobuf and JSON Schema from a registry do';
  if (first === 0x1f && tokens.peek(start + 1) === 0x8b) return 'it is gzip, which needs `gzip: true`';
  return failedAt >= end ? `it ends early, after ${end - start} bytes` : `${failure} at byte ${failedAt - start + 1}`;
}
