import { Format } from '../format';
import { Span } from '../range';
import { Tone } from '../tone';

export type Values = (number | null)[];

export interface ChartSeries {
  label: string;
  values: Values;
  /** By default each series takes the next colour of the palette. */
  tone?: Tone;
  dashed?: boolean;
}

/** A point that stands out, such as a breach. Its label shows in the tooltip and the legend. */
export interface ChartMark {
  timeMs: number;
  value: number;
  tone: Tone;
  label: string;
  hollow?: boolean;
}

export interface ChartModel {
  /** Ascending. Every series, and the band, has a value or null for each. */
  timesMs: number[];
  series: ChartSeries[];
  format: Format;
  /** Bars are stacked. */
  kind?: 'lines' | 'area' | 'bars';
  band?: { label: string; lower: Values; upper: Values };
  marks?: ChartMark[];
  /** Level lines, such as a limit. */
  rules?: { label: string; value: number; tone?: Tone }[];
  /** By default from the first time to the last. */
  span?: Span;
  /** False fits the axis to the values. */
  fromZero?: boolean;
  /** Joins the line across nulls. */
  spanGaps?: boolean;
  /** Keeps the axis to whole numbers, powers of two, or round lengths of time. */
  ticks?: 'whole' | 'binary' | 'duration';
}

const PALETTE_SIZE = 8;

export const toneVariable = (tone: Tone): string => `--${tone}-mark`;

export const colorVariable = ({ tone }: { tone?: Tone }, index: number): string =>
  tone ? toneVariable(tone) : `--series-${(index % PALETTE_SIZE) + 1}`;
