import { Output } from '@weir/api-contract';
import { Card, formatCount, Link, Notice, plural, Prose, Table, Time } from '../../kit';
import { STAGE_INFO, stageAddress } from '../../parts/stages';
import { needsAttention, STATE_TONES } from '../../parts/state';
import { AcceptRefusalsButton } from './accept-refusals';

type Why = Output<'why'>;

function Hold({ table, hold }: { table: string; hold: Why['holds'][number] }): JSX.Element {
  const { stage, code, message, cure, topic, partition, since } = hold;
  return (
    <Notice
      tone={stage === 'operator' ? 'warn' : 'bad'}
      title={message}
      actions={code === 'refusals_in_a_row' && <AcceptRefusalsButton table={table} />}
    >
      <p>
        <Prose text={cure} />
      </p>
      <p className="muted small-text">
        <code>{code}</code>
        {stage !== 'operator' && (
          <>
            {' '}
            in the <Link to={stageAddress(stage)}>{STAGE_INFO[stage].name.toLowerCase()}</Link>
          </>
        )}
        {topic &&
          ` on ${[topic, partition].filter((part) => part !== null && part !== undefined).join(', partition ')}`}
        {since && (
          <>
            {' '}
            since <Time value={since} />
          </>
        )}
      </p>
    </Notice>
  );
}

const listFields = (fields: Why['newFields']): string =>
  fields.map(({ field, events }) => `${field} (${plural(events, 'event')})`).join(', ');

/** What holds the table back, and what has changed in its events. */
export function Reasons({ why }: { why: Why }): JSX.Element {
  const { holds, blockers, slowestPartitions, newFields, vanishedFields } = why;
  return (
    <>
      {holds.length === 0 && <Notice tone={STATE_TONES[why.state]}>{why.summary}</Notice>}
      {holds.map((hold, index) => (
        <Hold key={index} table={why.table} hold={hold} />
      ))}
      {newFields.length > 0 && <Notice title="Events have fields that no column takes">{listFields(newFields)}</Notice>}
      {vanishedFields.length > 0 && (
        <Notice tone="warn" title="Fields have stopped coming">
          {listFields(vanishedFields)}
        </Notice>
      )}
      {blockers.length > 0 && (
        <Card flush title="Locks in the way">
          <Table
            label="Locks in the way"
            rows={blockers}
            rowKey={(_, index) => index}
            columns={[
              { header: 'Backend', cell: ({ pid }) => pid },
              { header: 'User', cell: ({ user }) => user },
              { header: 'Application', cell: ({ application }) => application },
              { header: 'Lock', cell: ({ lock }) => lock },
              { header: 'State', cell: ({ state }) => state },
              {
                header: 'Transaction began',
                numeric: true,
                cell: (row) => <Time value={row.transactionStartedAt} ago />,
              },
            ]}
          />
        </Card>
      )}
      {needsAttention(why) && slowestPartitions.length > 0 && (
        <Card flush title="Slowest partitions">
          <Table
            label="Slowest partitions"
            rows={slowestPartitions}
            rowKey={(_, index) => index}
            columns={[
              { header: 'Topic', cell: ({ topic }) => topic },
              { header: 'Partition', numeric: true, cell: ({ partition }) => partition },
              { header: 'Landed up to', numeric: true, cell: (row) => formatCount(row.landedOffset) },
              { header: 'End', numeric: true, cell: (row) => formatCount(row.endOffset) },
              { header: 'Lag', numeric: true, cell: (row) => formatCount(row.lag) },
            ]}
          />
        </Card>
      )}
    </>
  );
}
