import uPlot from 'uplot';
import { Span } from '../range';
import { ChartModel, colorVariable, toneVariable, Values } from './model';

const FONT = '11px Inter, system-ui, sans-serif';
const DAY_S = 86_400;
const TICK_STEPS = {
  whole: Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((each) => each * 10 ** power)).flat(),
  binary: Array.from({ length: 50 }, (_, power) => 2 ** power),
  duration: [
    ...[0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500],
    ...[1, 2, 5, 10, 30].map((seconds) => seconds * 1000),
    ...[1, 2, 5, 10, 30].map((minutes) => minutes * 60_000),
    ...[1, 2, 6, 12].map((hours) => hours * 3_600_000),
    ...[1, 2, 5, 10, 50, 100, 1000, 10_000].map((days) => days * DAY_S * 1000),
  ],
};

/** From which step between ticks each spelling is used. */
const TIME_LABELS = [
  [28 * DAY_S, '{MMM} {YYYY}'],
  [DAY_S, '{D} {MMM}'],
  [60, '{HH}:{mm}', '{HH}:{mm}\n{D} {MMM}', null, '{HH}:{mm}\n{D} {MMM}', null, null, null, 0],
  [0, '{HH}:{mm}:{ss}'],
];

const color = (variable: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(variable).trim();

/** Stacked bars are running totals, drawn tallest first. */
function drawnSeries({ series, kind }: ChartModel, hidden: string[]): { index: number; values: Values }[] {
  const shown = series
    .map(({ values }, index) => ({ index, values }))
    .filter(({ index }) => !hidden.includes(series[index].label));
  if (kind !== 'bars') return shown;
  return shown
    .map(({ index, values }, position) => ({
      index,
      values: values.map((value, step) =>
        value ? shown.slice(0, position + 1).reduce((sum, below) => sum + (below.values[step] ?? 0), 0) : null,
      ),
    }))
    .reverse();
}

export function plotData(model: ChartModel, hidden: string[]): uPlot.AlignedData {
  const band = model.band ? [model.band.upper, model.band.lower] : [];
  return [
    model.timesMs.map((timeMs) => timeMs / 1000),
    ...band,
    ...drawnSeries(model, hidden).map(({ values }) => values),
  ] as uPlot.AlignedData;
}

/** A value between two nulls has no line to show it. */
function lonePoints(plot: uPlot, seriesIndex: number, spanGaps = false): number[] {
  const values = plot.data[seriesIndex] as Values;
  const known = values.flatMap((value, index) => (value === null ? [] : [index]));
  if (spanGaps) return known.length === 1 ? known : [];
  return known.filter((index) => (values[index - 1] ?? null) === null && (values[index + 1] ?? null) === null);
}

function seriesOptions(model: ChartModel, index: number): uPlot.Series {
  const stroke = color(colorVariable(model.series[index], index));
  if (model.kind === 'bars') {
    return {
      fill: stroke,
      stroke,
      width: 0,
      paths: uPlot.paths.bars?.({ size: [0.75, 28], align: 1 }),
      points: { show: false },
    };
  }
  return {
    stroke,
    width: 1.75,
    fill: model.kind === 'area' ? `${stroke}1c` : undefined,
    dash: model.series[index].dashed ? [5, 4] : undefined,
    spanGaps: model.spanGaps,
    points: {
      show: true,
      size: 5,
      fill: stroke,
      filter: (plot, seriesIndex) => lonePoints(plot, seriesIndex, model.spanGaps),
    },
  };
}

function drawOverlays(plot: uPlot, { rules = [], marks = [] }: ChartModel): void {
  const { ctx, bbox } = plot;
  const pixel = devicePixelRatio;
  ctx.save();
  ctx.lineWidth = pixel;
  ctx.setLineDash([4 * pixel, 4 * pixel]);
  for (const { value, tone = 'neutral' } of rules) {
    const y = plot.valToPos(value, 'y', true);
    ctx.strokeStyle = color(toneVariable(tone));
    ctx.stroke(new Path2D(`M${bbox.left} ${y}h${bbox.width}`));
  }
  ctx.setLineDash([]);
  ctx.lineWidth = 1.5 * pixel;
  for (const { timeMs, value, tone, hollow } of marks) {
    const x = plot.valToPos(timeMs / 1000, 'x', true);
    if (x < bbox.left - 1 || x > bbox.left + bbox.width + 1) continue;
    [ctx.fillStyle, ctx.strokeStyle] = hollow
      ? ['transparent', color(toneVariable(tone))]
      : [color(toneVariable(tone)), color('--surface')];
    ctx.beginPath();
    ctx.arc(x, plot.valToPos(value, 'y', true), (hollow ? 5.5 : 4.5) * pixel, 0, 2 * Math.PI);
    ctx.fill();
    ctx.stroke();
  }
  ctx.restore();
}

function valueRange(
  { rules = [], fromZero = true }: ChartModel,
  least: number | null,
  most: number | null,
): uPlot.Range.MinMax {
  const levels = [least, most, ...rules.map(({ value }) => value), fromZero ? 0 : null].filter(
    (each): each is number => each !== null,
  );
  if (levels.every((level) => level === 0)) return [0, 1];
  const [low, high] = [Math.min(...levels), Math.max(...levels)];
  const margin = (high - low || Math.abs(high)) * 0.08;
  return [low >= 0 ? Math.max(0, low - margin) : low - margin, high + margin];
}

function timeRange({ span, timesMs }: ChartModel): uPlot.Range.MinMax {
  const { fromMs, toMs } = span ?? { fromMs: timesMs[0], toMs: timesMs[timesMs.length - 1] };
  return fromMs < toMs ? [fromMs / 1000, toMs / 1000] : [fromMs / 1000 - 60, fromMs / 1000 + 60];
}

interface PlotEvents {
  /** The latest model, since the plot outlives a refresh of its data. */
  model(): ChartModel;
  onCursor(index: number | undefined): void;
  onZoom(span: Span): void;
}

export function plotOptions(
  hidden: string[],
  { model, onCursor, onZoom }: PlotEvents,
): Omit<uPlot.Options, 'width' | 'height'> {
  const { band, kind, ticks } = model();
  const axis = { font: FONT, stroke: color('--text-muted'), ticks: { show: false } };
  const edge: uPlot.Series = { stroke: 'transparent', points: { show: false } };
  return {
    legend: { show: false },
    padding: [8, 20, 0, 0],
    cursor: {
      y: false,
      drag: { x: true, y: false, setScale: false, dist: 6 },
      points: kind === 'bars' ? { show: false } : { size: 7 },
    },
    scales: {
      x: { range: () => timeRange(model()) },
      y: { range: (_, least, most) => valueRange(model(), least, most) },
    },
    axes: [
      { ...axis, grid: { show: false }, space: 80, size: 36, values: TIME_LABELS as uPlot.Axis.Values },
      {
        ...axis,
        grid: { stroke: color('--border-soft'), width: 1 },
        space: 36,
        incrs: ticks && TICK_STEPS[ticks],
        values: (_, splits) => splits.map((split) => model().format(split)),
        size: (_, labels) => 18 + 6.5 * Math.max(4, ...(labels ?? []).map((label) => label.length)),
      },
    ],
    series: [
      {},
      ...(band ? [edge, edge] : []),
      ...drawnSeries(model(), hidden).map(({ index }) => seriesOptions(model(), index)),
    ],
    bands: band ? [{ series: [1, 2], fill: color('--band') }] : [],
    hooks: {
      draw: [(plot) => drawOverlays(plot, model())],
      setCursor: [(plot) => onCursor(plot.cursor.idx ?? undefined)],
      setSelect: [
        (plot) => {
          const { left, width } = plot.select;
          if (width === 0) return;
          const [fromS, toS] = [plot.posToVal(left, 'x'), plot.posToVal(left + width, 'x')];
          plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          onZoom({ fromMs: Math.floor(fromS) * 1000, toMs: Math.ceil(toS) * 1000 });
        },
      ],
    },
  };
}
