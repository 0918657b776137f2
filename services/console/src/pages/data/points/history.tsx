import { Input } from '@weir/api-contract';
import { Activity } from 'react-feather';
import {
  Button,
  CHART_HEIGHT,
  Empty,
  formatCount,
  Loaded,
  plural,
  Span,
  TimeChart,
  useApi,
  useRange,
  useRangedApi,
} from '../../../kit';
import { chartOf } from './chart-model';
import { alarmTone, hasBegun, inOrder, isBucket, isOverRuns, isTimed, Lens, markRevised, Point, timeOf } from './point';
import { PointsTable } from './points-table';
import { SliceBars } from './slice-bars';

const MOST_POINTS = 5000;
const REFRESH_MS = 10_000;
const HOUR_MS = 3_600_000;

interface HistoryProps {
  probe: string;
  metric: string;
  lens: Lens;
  /** As the API filters by it. */
  group?: string;
  height?: number;
  /** In place of the page's time range. */
  span?: Span;
  /** Lists the points that are out of bounds or revised, under the chart. */
  listNotable?: boolean;
}

/** Enough on each side of a point to see its pattern. */
export function spanAround(timeMs: number, { per }: Lens): Span {
  const reachMs = (per === 'day' ? 21 * 24 : 48) * HOUR_MS;
  return { fromMs: timeMs - reachMs, toMs: timeMs + reachMs / 2 };
}

/** A table's data may be years old, so an empty range offers a way to it. */
function NothingInRange({ input, lens }: { input: Input<'points'>; lens: Lens }): JSX.Element {
  const { setRange } = useRange();
  const newest = useApi('points', { ...input, limit: 1 }).data?.items[0];
  const action = newest && isTimed(lens) && (
    <Button onClick={() => setRange(spanAround(timeOf(newest, lens), lens))}>Go to the newest point</Button>
  );
  return <Empty icon={Activity} title={newest ? 'No points in this time range' : 'No points yet'} action={action} />;
}

/** A run that changed nothing adds nothing to a table. */
function changesOnly(points: Point[]): Point[] {
  const lastByGroup = new Map<string, string>();
  return points.filter(({ groupKey, value, valueJson, status }) => {
    const [group, reading] = [JSON.stringify(groupKey), JSON.stringify([value, valueJson, status])];
    return lastByGroup.get(group) !== reading && lastByGroup.set(group, reading);
  });
}

/** One metric's points: a chart over time, bars over partitions and versions, or a table if they are not numbers. */
export function History({
  probe,
  metric,
  lens,
  group,
  height = CHART_HEIGHT,
  span,
  listNotable,
}: HistoryProps): JSX.Element {
  const input = { probe, metrics: [metric], ...lens, group, history: isOverRuns(lens), limit: MOST_POINTS };
  const bounds = span &&
    isTimed(lens) && { from: new Date(span.fromMs).toISOString(), to: new Date(span.toMs).toISOString() };
  const followsPage = isTimed(lens) && !span;
  const ranged = useRangedApi('points', input, { enabled: followsPage, refreshMs: REFRESH_MS });
  const fixed = useApi('points', { ...input, ...bounds }, { enabled: !followsPage, refreshMs: REFRESH_MS });

  const earlier: Input<'points'> = {
    ...input,
    history: true,
    statuses: ['ok', 'warning', 'error', 'empty', 'learning'],
  };
  const rangedVerdicts = useRangedApi('points', earlier, {
    enabled: isBucket(lens.per) && followsPage,
    refreshMs: REFRESH_MS,
  });
  const fixedVerdicts = useApi(
    'points',
    { ...earlier, ...bounds },
    { enabled: isBucket(lens.per) && !followsPage, refreshMs: REFRESH_MS },
  );
  const verdicts = (followsPage ? rangedVerdicts : fixedVerdicts).data?.items ?? [];

  function draw(points: Point[]): JSX.Element {
    if (points.length === 0) return <NothingInRange input={input} lens={lens} />;
    if (points.some(({ valueJson, withheld }) => valueJson !== null || withheld)) {
      return (
        <PointsTable
          label={metric}
          probe={probe}
          lens={lens}
          points={(isOverRuns(lens) ? changesOnly(points) : [...points]).reverse()}
        />
      );
    }
    if (!isTimed(lens)) return <SliceBars probe={probe} metric={metric} points={points} height={height - 50} />;
    const { omittedGroups, ...model } = chartOf(metric, points, lens);
    const notable = listNotable ? points.filter((point) => alarmTone(point) || point.revised).reverse() : [];
    return (
      <>
        <TimeChart label={metric} height={height} emptyTitle="These points have no value" {...model} />
        {omittedGroups > 0 && <p className="muted small-text">Not drawn: {plural(omittedGroups, 'more group')}.</p>}
        {notable.length > 0 && (
          <PointsTable label={`Notable points of ${metric}`} probe={probe} lens={lens} points={notable} firstRows={4} />
        )}
      </>
    );
  }

  return (
    <Loaded query={followsPage ? ranged : fixed} height={height + 24}>
      {({ items, next }) => (
        <div className="stack tight">
          {draw(inOrder(markRevised(items, verdicts), lens).filter((point) => isOverRuns(lens) || hasBegun(point)))}
          {next !== null && (
            <p className="muted small-text">
              These are the newest {formatCount(MOST_POINTS)} points. Narrow the range, or choose a group.
            </p>
          )}
        </div>
      )}
    </Loaded>
  );
}
