import { Compass } from 'react-feather';
import { useParams } from 'react-router-dom';
import {
  address,
  Card,
  Empty,
  Facts,
  formatCount,
  Link,
  LinkButton,
  Loaded,
  Page,
  Span,
  Time,
  useApi,
  useRange,
} from '../../kit';
import { History, spanAround } from '../data/points/history';
import { Offenders } from '../data/points/offenders';
import {
  boundsText,
  formatDecimal,
  groupFilter,
  groupText,
  Lens,
  Point,
  sliceText,
  timeOf,
} from '../data/points/point';
import { targetAddress } from '../data/target';
import { Breach, BreachActions, breachName, BreachState } from './breach';

const END_OF_TIME_MS = Date.UTC(2999, 0);
const PARENTS = [{ label: 'Breaches', to: '/breaches' }];

function Evidence({ breach, worst, zoom }: { breach: Breach; worst: Point; zoom?: Span }): JSX.Element {
  const lens: Lens = { per: worst.per };
  // The whole has a point for each run, so its chart runs from before the breach to the latest run.
  const span =
    worst.per === 'whole'
      ? { fromMs: spanAround(Date.parse(breach.openedAt), lens).fromMs, toMs: END_OF_TIME_MS }
      : spanAround(timeOf(worst, lens), lens);
  return (
    <div className="stack">
      <History
        probe={breach.probe}
        metric={breach.metric}
        lens={lens}
        group={groupFilter(breach.groupKey)}
        span={zoom ?? span}
        height={280}
        listNotable
      />
      <Offenders probe={breach.probe} point={worst} />
    </div>
  );
}

function Details({ breach }: { breach: Breach }): JSX.Element {
  const { id, probe, metric, groupKey, target, worstSlice, worstValue, message, openedAt, resolvedAt, mutedUntil } =
    breach;
  const { range } = useRange();
  const zoom = typeof range === 'object' ? range : undefined;
  const owner = useApi('probe', { probe }, { refreshMs: false });
  const where = worstSlice === '' ? { per: 'whole' as const } : { slice: worstSlice };
  const points = useApi(
    'points',
    { probe, metrics: [metric], group: groupFilter(groupKey), ...where, limit: 1 },
    { keepPrevious: true },
  );
  const worst = points.data?.items[0];
  const gone = (
    <Empty icon={Compass} title="Its points are no longer kept">
      The probe was removed, or its series began afresh.
    </Empty>
  );
  return (
    <Page
      title={breachName(breach)}
      parents={PARENTS}
      badge={<BreachState breach={breach} />}
      subtitle={`Breach ${id}, on ${target}`}
      ranged={zoom !== undefined}
      actions={<BreachActions breach={breach} />}
    >
      <div className="with-aside">
        <Card title="Around the worst point">
          {points.error?.status === 404 ? (
            gone
          ) : (
            <Loaded query={points} height={304}>
              {() => (worst ? <Evidence breach={breach} worst={worst} zoom={zoom} /> : gone)}
            </Loaded>
          )}
        </Card>
        <Card title="Details">
          <Facts
            items={[
              {
                label: 'Worst value',
                value: <strong>{formatDecimal(metric, worstValue)}</strong>,
                help: 'The one farthest beyond its bound.',
              },
              worst &&
                !resolvedAt &&
                (worst.lower ?? worst.upper) !== null && { label: 'Expected', value: boundsText(worst) },
              { label: 'Where', value: sliceText(worstSlice) },
              groupText(groupKey) !== '' && { label: 'Group', value: groupText(groupKey) },
              message !== null && { label: 'Check', value: message },
              {
                label: 'Points',
                value: formatCount(breach.points),
                help: 'How many were out of bounds when it was last judged.',
              },
              {
                label: 'Target',
                value: owner.data ? <Link to={targetAddress(owner.data.target)}>{target}</Link> : target,
              },
              {
                label: 'Probe',
                value: owner.data ? (
                  <Link to={address(targetAddress(owner.data.target), { view: 'probes' })}>{probe}</Link>
                ) : (
                  probe
                ),
              },
              { label: 'Opened', value: <Time value={openedAt} /> },
              resolvedAt !== null && { label: 'Resolved', value: <Time value={resolvedAt} /> },
              !resolvedAt &&
                Date.parse(mutedUntil ?? '') > Date.now() && {
                  label: 'Muted until',
                  value: <Time value={mutedUntil} />,
                },
            ]}
          />
        </Card>
      </div>
    </Page>
  );
}

/** Where a notification's link leads. */
export function BreachPage(): JSX.Element {
  const id = Number(useParams().id);
  const query = useApi('breach', { id }, { enabled: Number.isSafeInteger(id) });
  if (query.data) return <Details breach={query.data} />;
  const isMissing = !Number.isSafeInteger(id) || query.error?.status === 404;
  return (
    <Page title="Breach" parents={PARENTS}>
      {isMissing ? (
        <Card>
          <Empty
            icon={Compass}
            title="There is no such breach"
            action={<LinkButton to="/breaches">See the open ones</LinkButton>}
          >
            Resolved breaches are kept for 400 days.
          </Empty>
        </Card>
      ) : (
        <Loaded query={query} height={360}>
          {() => null}
        </Loaded>
      )}
    </Page>
  );
}
