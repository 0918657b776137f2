import { MEASURES, Output } from '@weir/api-contract';
import {
  address,
  Card,
  Facts,
  formatBytes,
  formatCount,
  formatDuration,
  formatRate,
  Grid,
  Link,
  LinkButton,
  MeasureChart,
  NO_VALUE,
  plural,
  Tile,
  Tiles,
  Time,
  useOverview,
  useRangedApi,
} from '../../kit';
import { describePolicy } from '../../parts/batching-policy';
import { LatencyShares } from '../../parts/latency-shares';
import { Shares } from '../../parts/shares';
import { COMPLETE_UNTIL_HELP } from '../../parts/table-list';
import { Reasons } from './reasons';

type Why = Output<'why'>;

function Books({ why }: { why: Why }): JSX.Element {
  const { table, received, stored, skipped, dropped, inFlight, deadLetters } = why;
  return (
    <Card
      title="The books"
      note="all time"
      help="Every event received is in exactly one of these four accounts."
      actions={
        deadLetters > 0 && (
          <LinkButton small to={address('/dead-letters', { table })}>
            {plural(deadLetters, 'dead letter')}
          </LinkButton>
        )
      }
    >
      <div className="stack tight">
        <p data-share="Received">
          <strong className="tile-value">{formatCount(received)}</strong> <span className="muted">events received</span>
        </p>
        <Shares
          format={formatCount}
          shares={[
            { label: 'Stored', value: stored, tone: 'good', help: MEASURES.stored.help },
            { label: 'Skipped', value: skipped, tone: 'neutral', help: MEASURES.skipped.help },
            { label: 'Dropped', value: dropped, tone: 'bad', help: 'Dead letters that were not replayed.' },
            { label: 'In flight', value: inFlight, tone: 'info', help: 'Events that have been read and wait to land.' },
          ]}
        />
      </div>
    </Card>
  );
}

function Particulars({ why }: { why: Why }): JSX.Element {
  const { table, connections, expiresInMs, slowestWatermark: slowest } = why;
  const listed = useOverview().data?.tables.find((each) => each.table === table);
  return (
    <Card
      title="Now"
      actions={
        <>
          <Link to={address('/time', { table })}>Event time</Link>
          <span className="muted">·</span>
          <Link to={address('/data', { table })}>Probes</Link>
        </>
      }
    >
      <Facts
        items={[
          { label: 'Connections', value: connections.join(', ') || 'None: it is fed by HTTP or files' },
          {
            label: 'Waiting',
            value: `${plural(why.openBlobs, 'open blob')}, ${plural(
              why.queuedBatches,
              'queued batch',
              'queued batches',
            )}, ${formatCount(why.landingBatches)} landing`,
          },
          {
            label: 'Batching policy',
            value: listed ? describePolicy(listed.batching) : NO_VALUE,
            help: 'A batch is sealed at the first of these limits.',
          },
          { label: 'Size', value: formatBytes(listed?.sizeBytes) },
          slowest && {
            label: 'Slowest watermark',
            value: `${slowest.topic}, partition ${slowest.partition}`,
            help: 'The partition that decides `complete_until`.',
          },
          expiresInMs !== null && {
            label: 'Kafka may delete in',
            value: formatDuration(Math.max(0, expiresInMs)),
            help: 'The soonest that retention can delete a record that has not landed.',
          },
        ]}
      />
    </Card>
  );
}

export function Status({ why }: { why: Why }): JSX.Element {
  const scope = { table: why.table };
  const late = useRangedApi('breakdown', { measures: ['late'], ...scope }).data?.total.late;
  return (
    <>
      <Reasons why={why} />
      <Tiles>
        <Tile
          label="Rate"
          value={formatRate(why.eventsPerSecond)}
          detail={
            <>
              last landed <Time value={why.lastLandedAt} ago />
            </>
          }
          help="Events landed per second, just now."
        />
        <Tile
          label="Lag"
          value={formatCount(why.lag)}
          detail="offsets"
          tone={why.state === 'behind' ? 'warn' : 'neutral'}
          help="Offsets of its connections that have not landed."
        />
        <Tile
          label="Complete until"
          value={<Time value={why.completeUntil} />}
          detail={`${formatCount(late)} late in the time range`}
          help={COMPLETE_UNTIL_HELP}
        />
        <Tile
          label="Last event"
          value={<Time value={why.lastEventAt} ago />}
          detail={<Time value={why.lastEventAt} />}
          help="The time of its newest event."
        />
      </Tiles>
      <Grid>
        <Books why={why} />
        <Particulars why={why} />
      </Grid>
      <Grid>
        <MeasureChart
          title="Events"
          kind="bars"
          scope={scope}
          measures={[
            { measure: 'stored', label: 'Stored', tone: 'good' },
            { measure: 'skipped', label: 'Skipped', tone: 'neutral' },
            { measure: 'dropped', label: 'Dropped', tone: 'bad' },
          ]}
        />
        <MeasureChart
          title="Total latency"
          scope={scope}
          measures={(['p50', 'p95', 'p99'] as const).map((label) => ({
            label,
            measure: `cumulative.storage_engine.${label}`,
          }))}
        />
      </Grid>
      <LatencyShares scope={scope} />
    </>
  );
}
