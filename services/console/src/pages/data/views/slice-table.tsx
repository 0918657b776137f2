import { groupBy } from '@weir/collections';
import { useState } from 'react';
import { Badge, Card, Column, Loaded, LoadMore, NO_VALUE, sentenceCase, Table, usePagedApi } from '../../../kit';
import { alarmTone, groupText, hasBegun, inOrder, numberIn, Point, valueText } from '../points/point';
import { PointDialog } from '../points/point-dialog';
import { describeLens, Panel } from './panel';

/** A row for each partition, version or load, and a column for each metric. */
export function SliceTablePanel({ panel }: { panel: Panel }): JSX.Element {
  const { probe, lens, metrics } = panel;
  const [opened, open] = useState<Point>();
  const query = usePagedApi(
    'points',
    { probe: probe.name, metrics, per: lens.per, limit: 5000 },
    { refreshMs: 10_000, keepPrevious: true },
  );

  function column(metric: string): Column<Point[]> {
    const pointIn = (row: Point[]): Point | undefined => row.find((point) => point.metric === metric);
    return {
      header: metric,
      numeric: probe.metrics.some((each) => each.metric === metric && each.numeric),
      sortBy: (row) => {
        const point = pointIn(row);
        return point && (point.valueJson === null ? numberIn(point.value) : valueText(point));
      },
      cell: (row) => {
        const point = pointIn(row);
        if (!point) return <span className="muted">{NO_VALUE}</span>;
        return (
          <button
            type="button"
            className={`cell-button tone-${alarmTone(point) ?? 'neutral'}`}
            title={point.message ?? undefined}
            onClick={() => open(point)}
          >
            <span className="clip">{valueText(point)}</span>
          </button>
        );
      },
    };
  }

  const rowKey = ({ slice, groupKey }: Point): string => JSON.stringify([slice, groupKey]);
  return (
    <Card title={probe.name} note={describeLens(panel)} flush>
      <Loaded query={query} height={240}>
        {(points) => (
          <Table
            label={`${probe.name} per ${lens.per}`}
            rows={[...groupBy(inOrder(points.filter(hasBegun), lens).reverse(), rowKey).values()]}
            rowKey={([first]) => rowKey(first)}
            firstRows={50}
            columns={[
              {
                header: sentenceCase(lens.per),
                sortBy: ([{ slice }]) => slice,
                cell: ([{ slice, status }]) => (
                  <span className="row">
                    <strong>{slice}</strong>
                    {status === 'partial' && <Badge>Still filling</Badge>}
                  </span>
                ),
              },
              probe.groupBy.length > 0 && {
                header: 'Group',
                sortBy: ([{ groupKey }]) => groupText(groupKey),
                cell: ([{ groupKey }]) => groupText(groupKey),
              },
              ...metrics.map(column),
            ]}
          />
        )}
      </Loaded>
      <LoadMore query={query} />
      {opened && <PointDialog probe={probe.name} point={opened} onClose={() => open(undefined)} />}
    </Card>
  );
}
