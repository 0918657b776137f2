import { MEASURES, Output } from '@weir/api-contract';
import { Clock } from 'react-feather';
import {
  Card,
  Empty,
  Filter,
  formatCount,
  formatDuration,
  Grid,
  InTurn,
  Link,
  Loaded,
  MeasureChart,
  NO_VALUE,
  Page,
  Table,
  tableAddress,
  Tile,
  Tiles,
  Time,
  useOverview,
  useParam,
  useRangedApi,
} from '../../kit';
import { Policies, TIME_COUNTS } from './policies';
import { TimeTabs } from './tabs';

type TableStatus = Output<'overview'>['tables'][number];
type Delayed = TableStatus & { delayMs: number | null };

/** By the database's clock, which the browser's may not agree with. */
function delayedTables({ now, tables }: Output<'overview'>, only?: string): Delayed[] {
  return tables
    .filter(({ table }) => only === undefined || table === only)
    .map((each) => ({
      ...each,
      delayMs: each.completeUntil === null ? null : Math.max(0, Date.parse(now) - Date.parse(each.completeUntil)),
    }));
}

function TimeTiles({ table, tables }: { table?: string; tables?: Delayed[] }): JSX.Element {
  const totals = useRangedApi('breakdown', { measures: [...TIME_COUNTS, 'received'], table });
  const total = totals.data?.total;
  const [slowest] =
    tables?.filter(({ delayMs }) => delayMs !== null).sort((a, b) => Number(b.delayMs) - Number(a.delayMs)) ?? [];
  return (
    <Tiles>
      <Tile
        label="Watermark delay"
        value={tables && formatDuration(slowest?.delayMs)}
        detail={slowest && `now, on ${slowest.table}`}
        help="How far `complete_until` is behind the clock, on the table where that is furthest."
      />
      {TIME_COUNTS.map((measure) => (
        <Tile
          key={measure}
          label={MEASURES[measure].label}
          value={total ? formatCount(total[measure] ?? 0) : totals.error ? NO_VALUE : undefined}
          detail={total && `of ${formatCount(total.received ?? 0)} received`}
          help={MEASURES[measure].help}
        />
      ))}
    </Tiles>
  );
}

function Completeness({ tables }: { tables: Delayed[] }): JSX.Element {
  return (
    <Table
      label="Completeness"
      rows={tables}
      rowKey={({ table }) => table}
      firstRows={10}
      empty={<Empty icon={Clock} title="No tables yet" />}
      columns={[
        {
          header: 'Table',
          cell: ({ table }) => <Link to={tableAddress(table)}>{table}</Link>,
          sortBy: ({ table }) => table,
        },
        {
          header: 'Complete until',
          cell: ({ completeUntil }) =>
            completeUntil ? <Time value={completeUntil} /> : <span className="muted">Not known yet</span>,
          help: 'All events before this time have landed, except late and out-of-order ones.',
        },
        {
          header: 'Watermark delay',
          numeric: true,
          cell: ({ delayMs }) => formatDuration(delayMs),
          sortBy: ({ delayMs }) => delayMs,
        },
        {
          header: 'Last event',
          numeric: true,
          secondary: true,
          cell: ({ lastEventAt }) => <Time value={lastEventAt} ago />,
          sortBy: ({ lastEventAt }) => lastEventAt,
          help: 'A table whose producer has died is complete too, so watch this beside it.',
        },
        {
          header: 'Dropped, ever',
          numeric: true,
          secondary: true,
          cell: ({ dropped }) => formatCount(dropped),
          sortBy: ({ dropped }) => dropped,
        },
      ]}
    />
  );
}

export function EventTimePage(): JSX.Element {
  const [table, setTable] = useParam('table');
  const overview = useOverview();
  return (
    <Page
      title="Time"
      subtitle="How punctual events are, and up to when each table is complete."
      ranged
      actions={
        <Filter
          label="Table"
          all="All tables"
          value={table}
          onChange={setTable}
          options={overview.data?.tables.map((each) => each.table) ?? []}
        />
      }
    >
      <TimeTabs current="events" />
      <TimeTiles table={table} tables={overview.data && delayedTables(overview.data, table)} />
      <Grid>
        <MeasureChart title="Watermark delay" measures={['watermarkDelay']} by="table" scope={{ table }} />
        <MeasureChart
          title="Events beyond a tolerance"
          measures={[
            { measure: 'early', label: 'Early' },
            { measure: 'late', label: 'Late' },
            { measure: 'outOfOrder', label: 'Out of order' },
          ]}
          kind="bars"
          scope={{ table }}
          emptyTitle="Every event was on time"
        />
      </Grid>
      <InTurn height={400}>
        <Policies table={table} />
      </InTurn>
      <Card title="Completeness" flush>
        <Loaded query={overview}>{(data) => <Completeness tables={delayedTables(data, table)} />}</Loaded>
      </Card>
    </Page>
  );
}
