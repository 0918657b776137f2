import { Bytes, Char, Kind, Value } from '@weir/fields';
import { appendQuoted, appendUnescaped } from './strings';

const WORDS = [Bytes.of('null'), Bytes.of('null'), Bytes.of('false'), Bytes.of('true')];

/** Appends any value as the text that it stands for. Times are written as ISO 8601. */
export function appendText(out: Bytes, value: Value): void {
  const { kind, number } = value;
  if (kind === Kind.EscapedText) appendUnescaped(out, value.bytes, value.start, value.end);
  else if (kind <= Kind.True) out.append(WORDS[kind], 0, WORDS[kind].length);
  else if (kind <= Kind.Binary) out.append(value.bytes, value.start, value.end);
  else if (kind === Kind.Integer) {
    if (number < 0) out.appendByte(Char.Minus);
    out.appendDigits(Math.abs(number));
  } else if (kind === Kind.Double) out.appendText(String(number));
  else if (kind === Kind.Float) out.appendText(shortestFloat(number));
  else appendIsoTime(out, value);
}

/** Appends any value as JSON. Binary becomes base64, and what JSON has no notation for becomes a string. */
export function appendJson(out: Bytes, value: Value): void {
  const { kind } = value;
  if (kind === Kind.Text || kind === Kind.Untyped) appendQuoted(out, value.bytes, value.start, value.end);
  else if (kind === Kind.EscapedText) out.append(value.bytes, value.start - 1, value.end + 1);
  else if (kind === Kind.Binary) out.appendText(`"${value.decode('base64')}"`);
  else if (kind >= Kind.Instant || (kind >= Kind.Double && !Number.isFinite(value.number))) {
    out.appendByte(Char.Quote);
    appendText(out, value);
    out.appendByte(Char.Quote);
  } else appendText(out, value);
}

/** Separates an item from the one before it, unless the object or array has only just been opened. */
export function appendComma(out: Bytes): void {
  const last = out.buffer[out.length - 1];
  if (last !== Char.OpenBrace && last !== Char.OpenBracket) out.appendByte(Char.Comma);
}

/** Starts a member of the object that `out` ends in. */
export function appendKey(out: Bytes, jsonKey: Bytes): void {
  appendComma(out);
  out.append(jsonKey, 0, jsonKey.length);
}

const spelled = new Value();
const spelling = new Bytes();

/** A value whose range holds the text of `value`. It is valid until the next call. */
export function asText(value: Value): Value {
  const { kind } = value;
  if (kind >= Kind.Number && kind <= Kind.Binary && kind !== Kind.EscapedText) return value;
  spelling.length = 0;
  appendText(spelling, value);
  spelled.setRange(Kind.Text, spelling, 0, spelling.length, kind !== Kind.EscapedText || value.clean);
  return spelled;
}

/** A 32-bit 0.1 is printed as that, not as the 0.10000000149011612 that it is as a double. */
function shortestFloat(number: number): string {
  for (let digits = 6; digits <= 9; digits++) {
    const candidate = Number(number.toPrecision(digits));
    if (Math.fround(candidate) === number) return String(candidate);
  }
  return String(number);
}

const UPPER_T = 0x54;
const UPPER_Z = 0x5a;
const DAY_SECONDS = 86_400;
/** Times in a row tend to share their day, and `Date` takes longer to spell one than all the rest. */
const lastDay = { number: NaN, text: new Bytes() };

function appendIsoTime(out: Bytes, { kind, number: seconds, micros }: Value): void {
  const day = Math.floor(seconds / DAY_SECONDS);
  if (day !== lastDay.number) {
    const iso = new Date(day * DAY_SECONDS * 1000).toJSON();
    if (iso === null) return out.appendText(`${seconds} seconds from 1970`);
    lastDay.number = day;
    lastDay.text.length = 0;
    lastDay.text.appendText(iso.slice(0, iso.indexOf('T')));
  }
  if (kind === Kind.TimeOfDay && day !== 0) {
    out.appendText(`PT${seconds}`);
    appendFraction(out, micros);
    return out.appendText('S');
  }
  if (kind !== Kind.TimeOfDay) out.append(lastDay.text, 0, lastDay.text.length);
  if (kind === Kind.Date) return;
  if (kind !== Kind.TimeOfDay) out.appendByte(UPPER_T);
  const second = Math.floor(seconds - day * DAY_SECONDS);
  out.appendDigits(Math.floor(second / 3600), 2);
  out.appendByte(Char.Colon);
  out.appendDigits(Math.floor(second / 60) % 60, 2);
  out.appendByte(Char.Colon);
  out.appendDigits(second % 60, 2);
  appendFraction(out, micros);
  if (kind === Kind.Instant) out.appendByte(UPPER_Z);
}

function appendFraction(out: Bytes, micros: number): void {
  if (micros === 0) return;
  out.appendByte(Char.Dot);
  if (micros % 1000 === 0) out.appendDigits(micros / 1000, 3);
  else out.appendDigits(micros, 6);
}
