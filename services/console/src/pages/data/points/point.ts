import type { Output } from '@weir/api-contract';
import { groupBy } from '@weir/collections';
import { Format, formatBytes, formatDuration, NO_VALUE } from '../../../kit/format';
import type { Tone } from '../../../kit/tone';

export type Point = Output<'points'>['items'][number] & { revised?: boolean };
export type Per = Point['per'];
export type Group = Point['groupKey'];

export const STATUS_TONES: Record<Point['status'], Tone> = {
  ok: 'good',
  warning: 'warn',
  error: 'bad',
  failed: 'bad',
  empty: 'neutral',
  learning: 'info',
  partial: 'neutral',
};

export const isBreaching = ({ status }: Point): boolean => status === 'error' || status === 'warning';
export const isBucket = (per: Per): boolean => per === 'hour' || per === 'day';

/** Partitions are made ahead of their time. */
export const hasBegun = ({ status, sliceStart }: Point): boolean =>
  status !== 'partial' || !(Date.parse(sliceStart ?? '') > Date.now());

/** Only trouble is coloured, so that it stands out. */
export const alarmTone = ({ status }: Point): Tone | undefined =>
  status === 'warning' ? 'warn' : status === 'error' || status === 'failed' ? 'bad' : undefined;

/** Null also for NaN and the infinities, which cannot be drawn. */
export const numberIn = (decimal: string | null): number | null =>
  decimal !== null && Number.isFinite(Number(decimal)) ? Number(decimal) : null;

const fourDigits = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 4 });
const threeDigits = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });
const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });

/** The name of a metric gives its unit. */
export function formatOf(metric: string): Format {
  if (metric === 'bytes') return formatBytes;
  if (metric === 'freshness' || metric === 'load_duration') return (seconds) => formatDuration(seconds * 1000);
  if (/\.(null|invalid)_ratio$/.test(metric))
    return (ratio) => `${(ratio > 0.99 && ratio < 1 ? fourDigits : threeDigits).format(ratio * 100)}%`;
  return (value) => (Math.abs(value) >= 1000 ? whole : fourDigits).format(value);
}

export function formatDecimal(metric: string, decimal: string | null): string {
  const number = numberIn(decimal);
  // A double would change the last digits of a large id or sum.
  if (number === null || Math.abs(number) > Number.MAX_SAFE_INTEGER) return decimal ?? NO_VALUE;
  return formatOf(metric)(number);
}

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** The items of `topN` and of `histogram`. */
export type Counted = { count: number } & ({ value: unknown } | { from: number; to: number });

export function countedIn(value: unknown): Counted[] | undefined {
  const isCounted = (item: Counted | null): boolean =>
    typeof item?.count === 'number' && ('value' in item || ('from' in item && 'to' in item));
  return Array.isArray(value) && value.length > 0 && value.every(isCounted) ? value : undefined;
}

/** Any value, in a line. */
export function valueText({ metric, value, valueJson, withheld, status }: Point): string {
  if (withheld) return 'Hidden from viewers';
  if (status === 'failed') return 'Failed';
  if (valueJson === null || valueJson === undefined) return formatDecimal(metric, value);
  const counted = countedIn(valueJson);
  if (!counted) return Array.isArray(valueJson) ? valueJson.map(textOf).join(', ') || NO_VALUE : textOf(valueJson);
  const [first, last] = [counted[0], counted[counted.length - 1]];
  if ('from' in first && 'to' in last) return `${fourDigits.format(first.from)} to ${fourDigits.format(last.to)}`;
  return counted.map((item) => textOf('value' in item && item.value)).join(', ');
}

export function boundsText({ metric, lower, upper }: Point): string {
  const [least, most] = [lower, upper].map((bound) => formatDecimal(metric, bound));
  if (lower === null) return upper === null ? NO_VALUE : `at most ${most}`;
  return upper === null ? `at least ${least}` : `${least} to ${most}`;
}

export const groupText = (group: Group): string =>
  Object.entries(group)
    .map(([column, value]) => `${column} = ${textOf(value)}`)
    .join(', ');

/** As the API filters by it. */
export const groupFilter = (group: Group): string | undefined =>
  Object.keys(group).length > 0 ? JSON.stringify(group) : undefined;

const hour = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit' });
const hourWithYear = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

/** A bucket is named by its start, here in the browser's zone. Other slices keep their names. */
export function sliceText(slice: string): string {
  if (!/^\d{4}-\d\d-\d\dT[\d:]+Z$/.test(slice)) return slice || 'The whole';
  const start = new Date(slice);
  return (start.getFullYear() === new Date().getFullYear() ? hour : hourWithYear).format(start);
}

export const naturally = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

/** The whole, and one slice by itself, have a point for each run. Otherwise there is one for each slice. */
export interface Lens {
  per: Per;
  slice?: string;
}

export const isOverRuns = ({ per, slice }: Lens): boolean => per === 'whole' || slice !== undefined;

/** Whether its points have a place on a time axis. */
export const isTimed = (lens: Lens): boolean => isOverRuns(lens) || isBucket(lens.per) || lens.per === 'load';

export const timeOf = (point: Point, lens: Lens): number =>
  Date.parse(isOverRuns(lens) ? point.computedAt : point.sliceStart ?? point.computedAt);

/** Oldest first. Slices without a time go by name. */
export function inOrder(points: Point[], lens: Lens): Point[] {
  const rank = (point: Point): number => (isOverRuns(lens) || point.sliceStart ? timeOf(point, lens) : 0);
  return [...points].sort((a, b) => rank(a) - rank(b) || naturally(a.slice, b.slice));
}

/** The points of each group, with the groups in the order of their names. */
export function byGroup(points: Point[]): Point[][] {
  return [...groupBy(points, ({ groupKey }) => groupText(groupKey))]
    .sort(([a], [b]) => naturally(a, b))
    .map(([, series]) => series);
}

/** A slice that is still filling says little, so the newest judged one stands for a series. */
export const currentOf = (ordered: Point[]): Point =>
  ordered.filter(({ status }) => status !== 'partial').at(-1) ?? ordered[ordered.length - 1];

/** Every bucket's `revision` rises while it fills, so a point counts as revised only if an earlier value had been judged. */
export function markRevised(points: Point[], verdicts: Point[]): Point[] {
  const idOf = ({ slice, groupKey }: Point): string => JSON.stringify([slice, groupKey]);
  const verdictsById = groupBy(verdicts, idOf);
  return points.map((point) => ({
    ...point,
    revised: verdictsById.get(idOf(point))?.some(({ revision }) => revision < point.revision),
  }));
}
