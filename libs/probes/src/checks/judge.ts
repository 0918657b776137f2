import type { Sensitivity, Verdict as Learned } from '@weir/anomaly';
import type { CheckSpec, MetricSpec } from '@weir/catalog';
import type { Verdict } from '../measurement';

/** What the earlier points of a series say about one point. */
export interface Baseline {
  /** The value that `change` compares with. */
  earlier?: number;
  learned?: Partial<Record<Sensitivity, Learned>>;
}

interface Band {
  lower: number | null;
  upper: number | null;
  /** Completes "... is above 5, ". */
  reason: string;
}

const MAX_QUOTED_LENGTH = 200;
const SHOWN_DIGITS = 4;
const SHORT_DIGITS = 7;
const DOUBLE_DIGITS = 17;

export const UNBOUNDED = { lower: null, upper: null, message: null };

/** Judges one value, given as JSON text. A value equal to a bound passes. */
export function judge(metric: MetricSpec | undefined, json: string | null, baseline: Baseline = {}): Verdict {
  if (json === null || json === 'null') return { ...UNBOUNDED, status: 'empty' };
  if (!metric) return { ...UNBOUNDED, status: 'ok' };
  const value: unknown = JSON.parse(json);
  const levels = [
    judgeLevel(metric.error, 'error', metric, value, baseline),
    judgeLevel(metric.warn ?? {}, 'warning', metric, value, baseline),
  ];
  const broken = levels.find(({ status }) => status === 'error' || status === 'warning');
  if (broken) return broken;
  const { lower, upper } = levels.find((level) => level.lower !== null || level.upper !== null) ?? UNBOUNDED;
  return {
    lower,
    upper,
    message: null,
    status: levels.some(({ status }) => status === 'learning') ? 'learning' : 'ok',
  };
}

function judgeLevel(
  check: CheckSpec,
  status: 'error' | 'warning',
  metric: MetricSpec,
  value: unknown,
  baseline: Baseline,
): Verdict {
  const wanted = bandsOf(check, metric, baseline);
  const bands = wanted.filter((band): band is Band => band !== undefined);
  const bounds = {
    lower: tightest(
      Math.max,
      bands.map(({ lower }) => lower),
    ),
    upper: tightest(
      Math.min,
      bands.map(({ upper }) => upper),
    ),
  };
  const fail = (message: string): Verdict => ({ ...bounds, status, message });

  if (check.in && !check.in.some((allowed) => typeof value !== 'object' && String(allowed) === String(value))) {
    return fail(`${quote(value)} is not among ${quote(check.in)}`);
  }
  // NaN arrives as text, and must not slip through a range.
  if (typeof value !== 'number' && wanted.length > 0) return fail(`${quote(value)} is not a number`);
  const number = value as number;
  for (const [side, word] of [
    ['lower', 'below'],
    ['upper', 'above'],
  ] as const) {
    const bound = bounds[side];
    if (bound === null || (side === 'lower' ? number >= bound : number <= bound)) continue;
    const [shown, shownBound] = roundApart(number, bound);
    return fail(`${shown} is ${word} ${shownBound}, ${bands.find((band) => band[side] === bound)?.reason}`);
  }
  return { ...bounds, message: null, status: bands.length < wanted.length ? 'learning' : 'ok' };
}

/** One entry for each numeric check; undefined for one that has no baseline yet. */
function bandsOf(
  { min, max, change, auto }: CheckSpec,
  { floor = 0 }: MetricSpec,
  { earlier, learned }: Baseline,
): (Band | undefined)[] {
  const bands: (Band | undefined)[] = [];
  if (min !== undefined) bands.push({ lower: min, upper: null, reason: 'the minimum' });
  if (max !== undefined) bands.push({ lower: null, upper: max, reason: 'the maximum' });
  if (change !== undefined && earlier === undefined) bands.push(undefined);
  if (change !== undefined && earlier !== undefined) {
    const reach = Math.max(Math.abs(earlier) * change, floor);
    const reason = `the limit of a ${tidy(change * 100)}% change from ${round(earlier)}`;
    bands.push({ lower: tidy(earlier - reach), upper: tidy(earlier + reach), reason });
  }
  if (auto) bands.push(learnedBand(learned?.[auto], floor));
  return bands;
}

function learnedBand(learned: Learned | undefined, floor: number): Band | undefined {
  if (!learned || learned.lower === null || learned.upper === null) return undefined;
  const middle = (learned.lower + learned.upper) / 2;
  return {
    lower: Math.min(learned.lower, middle - floor),
    upper: Math.max(learned.upper, middle + floor),
    reason: 'the learned bound',
  };
}

function tightest(pick: (...bounds: number[]) => number, bounds: (number | null)[]): number | null {
  const present = bounds.filter((bound): bound is number => bound !== null);
  return present.length > 0 ? pick(...present) : null;
}

/** Removes binary rounding, so that a change of exactly the allowed share passes. */
function tidy(number: number): number {
  return Number.isInteger(number) ? number : Number(number.toPrecision(15));
}

/** For people. No digit before the point is lost, and a short number stays as it can be found in the data. */
function round(number: number, digits = SHOWN_DIGITS): number {
  if (Number(number.toPrecision(SHORT_DIGITS)) === number) return number;
  return Math.abs(number) >= 10 ** digits ? Math.round(number) : Number(number.toPrecision(digits));
}

/** With more digits where the two would otherwise read the same. */
function roundApart(value: number, bound: number): [number, number] {
  let digits = SHOWN_DIGITS;
  while (digits < DOUBLE_DIGITS && round(value, digits) === round(bound, digits)) digits++;
  return [round(value, digits), round(bound, digits)];
}

function quote(value: unknown): string {
  const text = JSON.stringify(value);
  return text.length > MAX_QUOTED_LENGTH ? `${[...text].slice(0, MAX_QUOTED_LENGTH).join('')}…` : text;
}
