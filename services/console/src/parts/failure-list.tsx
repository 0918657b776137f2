import { Output } from '@weir/api-contract';
import { CheckCircle } from 'react-feather';
import {
  address,
  Badge,
  Card,
  Column,
  Empty,
  formatCount,
  groupLabel,
  LinkButton,
  Loaded,
  plural,
  Prose,
  Scope,
  Segmented,
  sentenceCase,
  Table,
  tableAddress,
  Time,
  useChoice,
  useRangedApi,
} from '../kit';
import { STAGE_INFO, stageAddress } from './stages';

type Failure = Output<'failures'>['groups'][number];

const KINDS = ['all', 'permanent', 'transient'] as const;

function NextStep({ kind, table, connection, code, stage }: Failure): JSX.Element {
  if (kind === 'permanent')
    return (
      <LinkButton small to={address('/dead-letters', { table, connection, code })}>
        See events
      </LinkButton>
    );
  return (
    <LinkButton small to={table ? tableAddress(table) : stageAddress(stage)}>
      {table ? 'See table' : 'See stage'}
    </LinkButton>
  );
}

const COLUMNS: Column<Failure>[] = [
  {
    header: 'Kind',
    cell: ({ kind }) => <Badge tone={kind === 'permanent' ? 'bad' : 'warn'}>{sentenceCase(kind)}</Badge>,
    sortBy: ({ kind }) => kind,
    help: 'Permanent: the event became a dead letter, which still waits. Transient: an attempt failed and nothing was lost.',
  },
  {
    header: 'Where',
    cell: ({ table, connection, stage }) => (
      <>
        {table ?? connection ?? groupLabel('')}
        <div className="muted small-text">{STAGE_INFO[stage].name}</div>
      </>
    ),
    sortBy: ({ table }) => table,
  },
  { header: 'Code', cell: ({ code }) => <code>{code}</code>, sortBy: ({ code }) => code },
  {
    header: 'Count',
    numeric: true,
    cell: ({ count }) => <span className="times">{formatCount(count)}</span>,
    sortBy: ({ count }) => count,
    help: 'Events if permanent, else attempts.',
  },
  {
    header: 'Sample and cure',
    wrap: true,
    cell: ({ sample, cause, cure }) => (
      <>
        {sample ?? <Prose text={cause} />}
        <div className="muted small-text">
          <Prose text={cure} />
        </div>
      </>
    ),
  },
  {
    header: 'Last',
    numeric: true,
    secondary: true,
    cell: ({ lastAt }) => <Time value={lastAt} ago />,
    sortBy: ({ lastAt }) => lastAt,
  },
  { header: '', numeric: true, cell: (failure) => <NextStep {...failure} /> },
];

export function FailureList({ scope }: { scope: Scope }): JSX.Element {
  const [kind, setKind] = useChoice('kind', KINDS);
  const query = useRangedApi('failures', { ...scope, kind: kind === 'all' ? undefined : kind });
  const omitted = query.data?.omittedGroups ?? 0;
  return (
    <Card
      flush
      title="Failures by cause"
      subtitle={omitted > 0 && `${plural(omitted, 'smaller group')} left out. Choose a schema or a table to see them.`}
      actions={
        <Segmented
          label="Kind"
          value={kind}
          onChange={setKind}
          options={KINDS.map((value) => ({ value, label: sentenceCase(value) }))}
        />
      }
    >
      <Loaded query={query} height={360}>
        {({ groups }) => (
          <Table
            stacks
            label="Failures"
            rows={groups}
            columns={COLUMNS}
            rowKey={(group) => [group.kind, group.stage, group.table, group.connection, group.code].join()}
            firstRows={10}
            empty={
              <Empty icon={CheckCircle} title="No failures in this time range">
                Dead letters that were replayed or deleted are no longer listed.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}
