import { KeyboardEvent, useLayoutEffect, useRef, useState } from 'react';
import { Activity } from 'react-feather';
import uPlot from 'uplot';
import { Empty } from '../display/states';
import { formatTime, NO_VALUE } from '../format';
import { useTheme } from '../preferences';
import { useRange } from '../range';
import { ChartModel, colorVariable, toneVariable } from './model';
import { plotData, plotOptions } from './plot';

export const CHART_HEIGHT = 210;

interface TimeChartProps extends ChartModel {
  /** For screen readers. */
  label: string;
  height?: number;
  emptyTitle?: string;
}

export function Swatch({ variable }: { variable: string }): JSX.Element {
  return <span className="swatch" style={{ background: `var(${variable})` }} />;
}

function Tooltip({ model, index, plot }: { model: ChartModel; index: number; plot: uPlot }): JSX.Element {
  const timeMs = model.timesMs[index];
  const x = plot.over.offsetLeft + plot.valToPos(timeMs / 1000, 'x');
  const text = (value: number | null = null): string => (value === null ? NO_VALUE : model.format(value));
  return (
    <div
      className="chart-tooltip"
      role="status"
      style={x > plot.width / 2 ? { right: plot.width - x + 12 } : { left: x + 12 }}
    >
      <strong>{formatTime(timeMs)}</strong>
      {model.series.map((series, position) => (
        <div key={series.label}>
          <Swatch variable={colorVariable(series, position)} />
          <span className="clip">{series.label}</span>
          <b>{text(series.values[index])}</b>
        </div>
      ))}
      {model.band && (
        <div>
          <Swatch variable="--band" />
          {model.band.label}
          <b>{`${text(model.band.lower[index])} to ${text(model.band.upper[index])}`}</b>
        </div>
      )}
      {model.marks
        ?.filter((mark) => mark.timeMs === timeMs)
        .map((mark, position) => (
          <div key={position}>
            <Swatch variable={toneVariable(mark.tone)} />
            {mark.label}
          </div>
        ))}
    </div>
  );
}

function Legend({
  model,
  hidden,
  onToggle,
}: {
  model: ChartModel;
  hidden: string[];
  onToggle(label: string): void;
}): JSX.Element {
  const markKinds = new Map(model.marks?.map((mark) => [`${mark.tone}${mark.hollow}`, mark]));
  return (
    <div className="legend">
      {model.series.map((series, index) => (
        <button
          key={series.label}
          type="button"
          aria-pressed={!hidden.includes(series.label)}
          onClick={() => onToggle(series.label)}
        >
          <Swatch variable={colorVariable(series, index)} />
          <span className="clip">{series.label}</span>
        </button>
      ))}
      {model.band && (
        <span>
          <Swatch variable="--band" />
          {model.band.label}
        </span>
      )}
      {model.rules?.map(({ label, tone = 'neutral' }) => (
        <span key={label}>
          <span className={`swatch rule tone-${tone}`} />
          {label}
        </span>
      ))}
      {[...markKinds].map(([key, { label, tone, hollow }]) => (
        <span key={key}>
          <span className={`swatch mark tone-${tone}${hollow ? ' hollow' : ''}`} />
          {label}
        </span>
      ))}
    </div>
  );
}

function Plot({ label, height = CHART_HEIGHT, ...model }: TimeChartProps): JSX.Element {
  const [theme] = useTheme();
  const { setRange } = useRange();
  const [hidden, setHidden] = useState<string[]>([]);
  const [cursorIndex, setCursorIndex] = useState<number>();
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const latest = useRef({ model, setRange });
  latest.current = { model, setRange };

  // New values go into the same plot, so that a refresh does not end a drag. Only a new shape needs a new one.
  const shape = JSON.stringify([
    model.kind,
    model.ticks,
    Boolean(model.band),
    model.series.map((each) => [each.label, each.tone]),
  ]);
  useLayoutEffect(() => {
    const element = holder.current as HTMLDivElement;
    const options = plotOptions(hidden, {
      model: () => latest.current.model,
      onCursor: setCursorIndex,
      onZoom: (span) => latest.current.setRange(span),
    });
    const made = new uPlot(
      { ...options, width: element.clientWidth, height },
      plotData(latest.current.model, hidden),
      element,
    );
    // An observer also fires when it starts, and drawing is the dearest part of a page.
    const observer = new ResizeObserver(() => {
      if (element.clientWidth !== made.width) made.setSize({ width: element.clientWidth, height });
    });
    observer.observe(element);
    plot.current = made;
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [shape, hidden, theme, height]);
  useLayoutEffect(
    () => plot.current?.setData(plotData(latest.current.model, hidden)),
    [model.timesMs, model.series, model.band, model.marks, hidden],
  );

  function moveCursor(event: KeyboardEvent): void {
    const last = model.timesMs.length - 1;
    const from = cursorIndex ?? last + 1;
    const target = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: last }[event.key];
    if (target === undefined || !plot.current) return;
    event.preventDefault();
    const timeMs = model.timesMs[Math.max(0, Math.min(last, target))];
    plot.current.setCursor({ left: Math.max(0, plot.current.valToPos(timeMs / 1000, 'x')), top: 0 });
  }

  const namesItself =
    model.series.every((each) => each.label === label) && !model.band && !model.rules?.length && !model.marks?.length;
  const toggle = (name: string): void =>
    setHidden(hidden.includes(name) ? hidden.filter((each) => each !== name) : [...hidden, name]);
  return (
    <figure className="chart">
      <div
        ref={holder}
        className="chart-plot"
        style={{ height }}
        role="img"
        aria-label={`${label}. The arrow keys read out its values.`}
        tabIndex={0}
        onKeyDown={moveCursor}
        onBlur={() => plot.current?.setCursor({ left: -10, top: -10 })}
      />
      {cursorIndex !== undefined && cursorIndex < model.timesMs.length && plot.current && (
        <Tooltip model={model} index={cursorIndex} plot={plot.current} />
      )}
      {!namesItself && <Legend model={model} hidden={hidden} onToggle={toggle} />}
    </figure>
  );
}

/** Values over time. Dragging across it sets the page's time range. */
export function TimeChart(props: TimeChartProps): JSX.Element {
  const isShown = (value: number | null): boolean => (props.kind === 'bars' ? Boolean(value) : value !== null);
  if (props.series.some(({ values }) => values.some(isShown))) return <Plot {...props} />;
  return (
    <div className="chart-empty" style={{ minHeight: (props.height ?? CHART_HEIGHT) + 24 }}>
      <Empty icon={Activity} title={props.emptyTitle ?? 'Nothing in this time range'} />
    </div>
  );
}
