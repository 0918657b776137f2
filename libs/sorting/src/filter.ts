import type { ConditionSpec } from '@weir/catalog';
import { ByteMap, FieldReader } from '@weir/rows';

/** One condition of `where`, bound to its field in a reader. */
export class Condition {
  private readonly is?: ByteMap<true>;
  private readonly isNot?: ByteMap<true>;

  constructor(private readonly spec: ConditionSpec, private readonly field: number) {
    const setOf = (texts: string[]): ByteMap<true> => new ByteMap(texts.map((text): [string, true] => [text, true]));
    this.is = spec.is && setOf(spec.is);
    this.isNot = spec.isNot && setOf(spec.isNot);
  }

  /** An absent or null field equals nothing and is no number, so it passes only `isNot` and `exists: false`. */
  passes(fields: FieldReader): boolean {
    const { exists, min, max } = this.spec;
    const present = fields.has(this.field);
    if (exists !== undefined && exists !== present) return false;
    if (!present) return !this.is && min === undefined && max === undefined;
    if (this.is && !fields.lookup(this.field, this.is)) return false;
    if (this.isNot && fields.lookup(this.field, this.isNot)) return false;
    if (min === undefined && max === undefined) return true;
    const text = fields.text(this.field)?.trim() || 'NaN';
    return (min === undefined || compare(text, min) >= 0) && (max === undefined || compare(text, max) <= 0);
  }
}

/** Negative, zero or positive as the text's number is below, at or above the bound. NaN if it is no number. */
function compare(text: string, bound: number): number {
  const difference = Number(text) - bound;
  if (difference !== 0) return difference;
  // Many 64-bit integers and long decimals share the bound's double, and only their digits tell them apart.
  const [one, other] = [digitsOf(text), digitsOf(String(bound))];
  if (!one || !other) return 0;
  if (one.sign !== other.sign || one.sign === 0) return one.sign - other.sign;
  const width = Math.max(one.digits.length, other.digits.length);
  const [left, right] = [one.digits.padEnd(width, '0'), other.digits.padEnd(width, '0')];
  return one.sign * (one.magnitude - other.magnitude || Number(left > right) - Number(left < right));
}

/** The number as `sign * 0.digits * 10 ** magnitude`, with no leading zero among the digits. */
function digitsOf(text: string): { sign: number; digits: string; magnitude: number } | undefined {
  const match = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  const digits = (whole + fraction).replace(/^0+/, '');
  return {
    sign: digits === '' ? 0 : sign === '-' ? -1 : 1,
    digits,
    magnitude: digits.length - fraction.length + Number(exponent),
  };
}
