import { Dialog, Facts, Loaded, sentenceCase, Table, Time, useApi } from '../../../kit';
import { canBlameRows, Offenders } from './offenders';
import { boundsText, groupFilter, groupText, Point, sliceText, valueText } from './point';
import { FullValue, Status } from './value';

interface PointProps {
  probe: string;
  point: Point;
}

function Revisions({ probe, point: { metric, per, slice, groupKey } }: PointProps): JSX.Element {
  const query = useApi('points', {
    probe,
    metrics: [metric],
    per,
    slice,
    group: groupFilter(groupKey),
    history: true,
    limit: 50,
  });
  return (
    <div className="stack tight">
      <h3>Revisions</h3>
      <Loaded query={query} height={100}>
        {({ items }) => (
          <div className="inset-table">
            <Table
              label="Revisions"
              rows={items}
              rowKey={(_, index) => index}
              firstRows={5}
              columns={[
                { header: 'Revision', cell: ({ revision }) => revision },
                { header: 'Computed', cell: ({ computedAt }) => <Time value={computedAt} /> },
                { header: 'Value', numeric: true, cell: (each) => <span className="clip">{valueText(each)}</span> },
                { header: 'Status', numeric: true, cell: ({ status }) => <Status status={status} /> },
              ]}
            />
          </div>
        )}
      </Loaded>
    </div>
  );
}

export function PointDialog({ probe, point, onClose }: PointProps & { onClose(): void }): JSX.Element {
  const { metric, per, slice, groupKey, value, lower, upper, status, message, revision, computedAt } = point;
  const shown = valueText(point);
  const isRounded = value !== null && shown.replaceAll(',', '') !== value;
  return (
    <Dialog title={metric} wide={canBlameRows(point)} onClose={onClose}>
      <Facts
        items={[
          { label: 'Probe', value: probe },
          slice !== '' && { label: sentenceCase(per), value: sliceText(slice) },
          groupText(groupKey) !== '' && { label: 'Group', value: groupText(groupKey) },
          point.valueJson === null && {
            label: 'Value',
            value: (
              <>
                <strong>{shown}</strong> {isRounded && <span className="muted">({value})</span>}
              </>
            ),
          },
          (lower ?? upper) !== null && { label: 'Expected', value: boundsText(point) },
          {
            label: 'Status',
            value: (
              <>
                <Status status={status} /> {message}
              </>
            ),
          },
          { label: 'Computed', value: <Time value={computedAt} /> },
        ]}
      />
      <FullValue point={point} />
      <Offenders probe={probe} point={point} />
      {revision > 1 && slice !== '' && <Revisions probe={probe} point={point} />}
    </Dialog>
  );
}
