import {
  Bytes,
  Char,
  firstMarkedByte,
  HEX_VALUES,
  isDigit,
  isSpace,
  Kind,
  lowerCase,
  skipMultibyte,
} from '@weir/fields';

export const MAX_DEPTH = 1000;

/** What every method returns in place of a position when the text is not JSON. Throwing would be too slow. */
export const FAILED = -1;

// The words, as little-endian integers. `false` is recognised by its last four letters.
const TRUE = 0x65757274;
const ALSE = 0x65736c61;
const NULL = 0x6c6c756e;

/** Steps over JSON (RFC 8259) and checks it strictly. Each method takes a position and returns the one after. */
export class Tokenizer {
  bytes = new Bytes();
  end = 0;
  /** The kind of the value last stepped over. */
  kind = Kind.Absent;
  /** Where the last escape of a NUL or of half a surrogate pair was: valid JSON, but not storable as text. */
  unstorableAt = -1;
  failedAt = 0;
  failure = '';

  open(bytes: Bytes, end: number): void {
    this.bytes = bytes;
    this.end = end;
    this.unstorableAt = -1;
  }

  fail(at: number, failure: string): number {
    this.failedAt = at;
    this.failure = failure;
    return FAILED;
  }

  /** The byte at `at`, or 0 past the end, since the buffer goes on with other messages. */
  peek(at: number): number {
    return at < this.end ? this.bytes.buffer[at] : 0;
  }

  skipSpace(start: number): number {
    let at = start;
    while (isSpace(this.peek(at))) at++;
    return at;
  }

  skipValue(at: number, depth: number): number {
    const byte = this.peek(at);
    if (byte === Char.Quote) return this.skipString(at);
    if (byte <= Char.Nine) return this.skipNumber(at);
    if (byte === Char.OpenBrace) return this.skipObject(at, depth + 1);
    if (byte === Char.OpenBracket) return this.skipArray(at, depth + 1);
    return this.skipWord(at);
  }

  skipString(start: number): number {
    const at = skipPlainText(this.bytes.view, start + 1, this.end);
    this.kind = Kind.Text;
    return this.peek(at) === Char.Quote ? at + 1 : this.skipRestOfString(at);
  }

  /** Steps over a member's name. */
  skipName(at: number): number {
    return this.peek(at) === Char.Quote ? this.skipString(at) : this.fail(at, 'expected a name in double quotes');
  }

  skipColon(start: number): number {
    const at = this.skipSpace(start);
    return this.peek(at) === Char.Colon ? at + 1 : this.fail(at, 'expected a colon');
  }

  /** Steps over the bracket or brace that should end a list after its last value. */
  close(at: number, kind: Kind.Object | Kind.Array): number {
    this.kind = kind;
    if (kind === Kind.Object) {
      return this.peek(at) === Char.CloseBrace ? at + 1 : this.fail(at, 'expected a comma or }');
    }
    return this.peek(at) === Char.CloseBracket ? at + 1 : this.fail(at, 'expected a comma or ]');
  }

  private skipObject(start: number, depth: number): number {
    if (depth > MAX_DEPTH) return this.fail(start, `more than ${MAX_DEPTH} levels of nesting`);
    let at = this.skipSpace(start + 1);
    if (this.peek(at) === Char.CloseBrace) return this.close(at, Kind.Object);
    for (;;) {
      if ((at = this.skipName(at)) === FAILED || (at = this.skipColon(at)) === FAILED) return FAILED;
      if ((at = this.skipValue(this.skipSpace(at), depth)) === FAILED) return FAILED;
      at = this.skipSpace(at);
      if (this.peek(at) !== Char.Comma) return this.close(at, Kind.Object);
      at = this.skipSpace(at + 1);
    }
  }

  private skipArray(start: number, depth: number): number {
    if (depth > MAX_DEPTH) return this.fail(start, `more than ${MAX_DEPTH} levels of nesting`);
    let at = this.skipSpace(start + 1);
    if (this.peek(at) === Char.CloseBracket) return this.close(at, Kind.Array);
    for (;;) {
      if ((at = this.skipValue(at, depth)) === FAILED) return FAILED;
      at = this.skipSpace(at);
      if (this.peek(at) !== Char.Comma) return this.close(at, Kind.Array);
      at = this.skipSpace(at + 1);
    }
  }

  private skipNumber(start: number): number {
    const { buffer } = this.bytes;
    const end = this.end;
    const first = this.peek(start) === Char.Minus ? start + 1 : start;
    let at = first;
    while (at < end && isDigit(buffer[at])) at++;
    if (at === first) return this.fail(at, 'expected a value');
    if (buffer[first] === Char.Zero && at > first + 1) return this.fail(first, 'expected no leading zero');
    this.kind = Kind.Number;
    return at < end && (buffer[at] === Char.Dot || lowerCase(buffer[at]) === Char.E) ? this.skipFraction(at) : at;
  }

  /** Steps over a fraction, an exponent or both. */
  private skipFraction(start: number): number {
    const at = this.peek(start) === Char.Dot ? this.skipDigits(start + 1) : start;
    if (at === FAILED || lowerCase(this.peek(at)) !== Char.E) return at;
    const sign = this.peek(at + 1);
    return this.skipDigits(sign === Char.Plus || sign === Char.Minus ? at + 2 : at + 1);
  }

  private skipDigits(start: number): number {
    const { buffer } = this.bytes;
    const end = this.end;
    let at = start;
    while (at < end && isDigit(buffer[at])) at++;
    return at > start ? at : this.fail(at, 'expected a digit');
  }

  private skipWord(start: number): number {
    const startsFalse = this.peek(start) === Char.F;
    const at = startsFalse ? start + 1 : start;
    const word = at + 4 <= this.end ? this.bytes.view.getInt32(at, true) : 0;
    if (startsFalse ? word !== ALSE : word !== NULL && word !== TRUE) return this.fail(start, 'expected a value');
    this.kind = startsFalse ? Kind.False : word === NULL ? Kind.Null : Kind.True;
    return at + 4;
  }

  private skipRestOfString(start: number): number {
    const { buffer, view } = this.bytes;
    const end = this.end;
    for (let at = start; at < end; at = skipPlainText(view, at, end)) {
      const byte = buffer[at];
      if (byte === Char.Quote) return at + 1;
      at = byte >= 0x80 ? this.skipBeyondAscii(at) : this.skipSpecial(at, byte);
      if (at === FAILED) return FAILED;
    }
    return this.fail(end, 'expected a closing quote');
  }

  private skipBeyondAscii(start: number): number {
    const { buffer } = this.bytes;
    const end = this.end;
    let at = start;
    while (at < end && buffer[at] >= 0x80) {
      const next = skipMultibyte(buffer, at, end);
      if (next < 0) return this.fail(at, 'expected UTF-8');
      at = next;
    }
    return at;
  }

  private skipSpecial(at: number, byte: number): number {
    if (byte < Char.Space) return this.fail(at, 'expected control characters to be escaped');
    if (byte !== Char.Backslash) return at + 1;
    this.kind = Kind.EscapedText;
    if (UNESCAPED[this.peek(at + 1)] !== 0) return at + 2;
    const unit = escapedUnit(this.bytes.buffer, at, this.end);
    if (unit < 0) return this.fail(at, 'expected a valid escape');
    if (isHighSurrogate(unit) && isLowSurrogate(escapedUnit(this.bytes.buffer, at + 6, this.end))) return at + 12;
    if (unit === 0 || isHighSurrogate(unit) || isLowSurrogate(unit)) this.unstorableAt = at;
    return at + 6;
  }
}

/** Goes four bytes at a time to the first quote, backslash, control character or byte beyond ASCII, or near the end. */
export function skipPlainText(view: DataView, start: number, end: number): number {
  let at = start;
  for (const last = end - 4; at <= last; at += 4) {
    const word = view.getInt32(at, true);
    // Flipping one bit puts the quote right after the control characters, so that one subtraction finds them all.
    const special = (word | ((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & 0x80808080;
    if (special !== 0) return at + firstMarkedByte(special);
  }
  return at;
}

/** What each letter after a backslash stands for, or 0. */
export const UNESCAPED = new Uint8Array(256);
for (const letter of '"\\/bfnrt') UNESCAPED[letter.charCodeAt(0)] = JSON.parse(`"\\${letter}"`).charCodeAt(0);

export const isHighSurrogate = (unit: number): boolean => unit >> 10 === 0xd800 >> 10;
export const isLowSurrogate = (unit: number): boolean => unit >> 10 === 0xdc00 >> 10;

/** The UTF-16 unit of the `\uXXXX` at `at`, or a negative number if there is none. */
export function escapedUnit(buffer: Buffer, at: number, end: number): number {
  if (at + 6 > end || buffer[at] !== Char.Backslash || buffer[at + 1] !== Char.U) return -1;
  const high = (HEX_VALUES[buffer[at + 2]] << 12) | (HEX_VALUES[buffer[at + 3]] << 8);
  return high | (HEX_VALUES[buffer[at + 4]] << 4) | HEX_VALUES[buffer[at + 5]];
}
