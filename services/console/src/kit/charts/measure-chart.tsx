import { Input, Measure, MEASURES, Output, Unit } from '@weir/api-contract';
import { ReactNode } from 'react';
import { useRangedApi } from '../data/hooks';
import { InTurn } from '../display/in-turn';
import { Card } from '../display/layout';
import { Loaded } from '../display/states';
import { HelpLine } from '../display/text';
import { formatDuration, formatNumber, formatUnit, plural } from '../format';
import { Tone } from '../tone';
import { ChartModel, Values } from './model';
import { CHART_HEIGHT, TimeChart } from './time-chart';

export type Scope = Pick<Input<'series'>, 'schema' | 'table' | 'connection'>;
export type ChartedMeasure = Measure | { measure: Measure; label?: string; tone?: Tone };

interface MeasureChartProps extends Pick<ChartModel, 'kind' | 'rules'> {
  title: string;
  /** All of one unit. With `by`, only the first is drawn, once for each group. */
  measures: ChartedMeasure[];
  by?: Input<'series'>['by'];
  scope?: Scope;
  /** Counts are shown per second, and not per step. */
  rate?: boolean;
  actions?: ReactNode;
  emptyTitle?: string;
}

const TICKS: Partial<Record<Unit, ChartModel['ticks']>> = { bytes: 'binary', ms: 'duration' };

export const groupLabel = (name: string): string => name || '(no table)';

/** The step under way is left out, or every line would end in a dive. */
export function perSecond(values: Values, { timesMs, stepMs }: Output<'series'>): Values {
  return values.map((value, index) => (timesMs[index] + stepMs > Date.now() ? null : (value ?? 0) / (stepMs / 1000)));
}

function MeasureHelp({ measures }: { measures: Measure[] }): JSX.Element {
  const labelsByHelp = new Map(
    measures.map((measure) => [MEASURES[measure].help, MEASURES[measure].label.split(',')[0]]),
  );
  return (
    <>
      {[...labelsByHelp].map(([help, label]) => (
        <HelpLine key={help} term={label} text={help} />
      ))}
    </>
  );
}

function ChartCard({
  title,
  by,
  scope,
  rate,
  kind,
  rules,
  actions,
  emptyTitle,
  ...props
}: MeasureChartProps): JSX.Element {
  const charted = props.measures.map((each) => (typeof each === 'string' ? { measure: each } : each));
  const measures = [...new Set(charted.map(({ measure }) => measure))];
  const query = useRangedApi('series', { measures, by, ...scope }, { keepPrevious: false });
  const { unit, additive } = MEASURES[measures[0]];

  function chart(data: Output<'series'>): JSX.Element {
    const valuesOf = (values: Values = []): Values => (rate ? perSecond(values, data) : values);
    // By name, so that a table has the same colour in the charts side by side.
    const groups = data.groups
      .filter(({ values }) => values[measures[0]].some((value) => (additive ? value : value !== null)))
      .sort((one, other) => Number(!one.name) - Number(!other.name) || one.name.localeCompare(other.name));
    const series = by
      ? groups.map(({ name, values }) => ({ label: groupLabel(name), values: valuesOf(values[measures[0]]) }))
      : charted.map(({ measure, label = MEASURES[measure].label, tone }) => ({
          label,
          tone,
          values: valuesOf(data.groups[0]?.values[measure]),
        }));
    const format = (value: number): string =>
      rate ? `${unit === 'bytes' ? formatUnit(unit, value) : formatNumber(value)}/s` : formatUnit(unit, value);
    const ticks = TICKS[unit] ?? (additive && !rate ? 'whole' : undefined);
    return (
      <TimeChart
        label={title}
        timesMs={data.timesMs}
        span={data}
        spanGaps={!additive}
        {...{ series, format, kind, rules, ticks, emptyTitle }}
      />
    );
  }

  const notes = [
    additive && !rate && query.data && `per ${formatDuration(query.data.stepMs)}`,
    query.data?.omittedGroups && `${plural(query.data.omittedGroups, `smaller ${by}`)} not drawn`,
  ].filter(Boolean);
  return (
    <Card title={title} note={notes.join(' · ')} actions={actions} help={<MeasureHelp measures={measures} />}>
      <Loaded query={query} height={CHART_HEIGHT + 24}>
        {chart}
      </Loaded>
    </Card>
  );
}

/** A card that charts some of the ledger's measures over the page's time range, with their help. */
export function MeasureChart(props: MeasureChartProps): JSX.Element {
  return (
    <InTurn height={CHART_HEIGHT + 96}>
      <ChartCard {...props} />
    </InTurn>
  );
}
