import { LetterFilter, Output } from '@weir/api-contract';
import { useState } from 'react';
import { CheckCircle } from 'react-feather';
import {
  Card,
  Column,
  Empty,
  Filter,
  formatCount,
  groupLabel,
  ItemOf,
  Loaded,
  LoadMore,
  Notice,
  Page,
  Prose,
  Table,
  Time,
  useApi,
  useIsOperator,
  usePagedApi,
  useParam,
  useSetParams,
} from '../../kit';
import { EditButton } from '../../parts/definition';
import { ExportButton, PurgeButton, ReplayButton } from './actions';
import { LetterDialog, originOf, textOf } from './letter';

type Group = Output<'deadLetterGroups'>['groups'][number];
type Letter = ItemOf<'deadLetters'>;

const GROUP_COLUMNS: Column<Group>[] = [
  { header: 'Table', cell: ({ table }) => groupLabel(table ?? ''), sortBy: ({ table }) => table },
  { header: 'Code', cell: ({ code }) => <code>{code}</code>, sortBy: ({ code }) => code },
  { header: 'Column', secondary: true, cell: ({ column }) => column },
  { header: 'Events', numeric: true, cell: ({ events }) => formatCount(events), sortBy: ({ events }) => events },
  { header: 'Sample', wrap: true, secondary: true, cell: ({ sample, cause }) => sample ?? <Prose text={cause} /> },
  {
    header: 'Last',
    numeric: true,
    secondary: true,
    cell: (group) => <Time value={group.lastDroppedAt} ago />,
    sortBy: (group) => group.lastDroppedAt,
  },
];

const LETTER_COLUMNS: Column<Letter>[] = [
  { header: 'Dropped', cell: ({ droppedAt }) => <Time value={droppedAt} /> },
  {
    header: 'Origin',
    secondary: true,
    cell: (letter) => <span className="mono">{originOf(letter)}</span>,
    help: 'Topic, partition and offset.',
  },
  { header: 'Why', wrap: true, cell: ({ message, code }) => message ?? <code>{code}</code> },
];

const PAYLOAD_COLUMN: Column<Letter> = {
  header: 'Payload',
  secondary: true,
  cell: ({ payload }) => payload && <span className="clip mono muted">{textOf(payload).slice(0, 200)}</span>,
};

function Letters({ filter }: { filter: LetterFilter }): JSX.Element {
  const query = usePagedApi('deadLetters', { ...filter, limit: 25 });
  const [open, setOpen] = useState<Letter>();
  const isOperator = useIsOperator();
  return (
    <Card flush title="Events" note="oldest first">
      <Loaded query={query}>
        {(letters) => (
          <Table
            label="Events"
            rows={letters}
            columns={[...LETTER_COLUMNS, isOperator && PAYLOAD_COLUMN]}
            rowKey={({ id }) => id}
            onSelect={(letter) => setOpen(letter)}
          />
        )}
      </Loaded>
      <LoadMore query={query} />
      {open && <LetterDialog letter={open} onClose={() => setOpen(undefined)} />}
    </Card>
  );
}

export function DeadLettersPage(): JSX.Element {
  const filter = { table: useParam('table')[0], connection: useParam('connection')[0], code: useParam('code')[0] };
  const setParams = useSetParams();
  const query = useApi('deadLetterGroups', filter);
  const everyGroup = useApi('deadLetterGroups', {}).data?.groups ?? [];
  const connections = Object.keys(useApi('catalog', {}).data?.document.connections ?? {});
  const distinct = (key: 'table' | 'code'): string[] =>
    [...new Set(everyGroup.flatMap((group) => group[key] ?? []))].sort();
  const count = query.data?.groups.reduce((sum, { events }) => sum + events, 0) ?? 0;
  const actions = (
    <>
      <ExportButton filter={filter} count={count} />
      <PurgeButton filter={filter} count={count} />
      <ReplayButton filter={filter} count={count} />
    </>
  );
  return (
    <Page
      title="Dead letters"
      subtitle="Dropped events with their original bytes. Cure the cause, then replay them."
      actions={actions}
    >
      <div className="row">
        <Filter
          label="Table"
          all="All tables"
          value={filter.table}
          options={distinct('table')}
          onChange={(table) => setParams({ table })}
        />
        <Filter
          label="Connection"
          all="All connections"
          value={filter.connection}
          options={connections}
          onChange={(connection) => setParams({ connection })}
        />
        <Filter
          label="Code"
          all="All codes"
          value={filter.code}
          options={distinct('code')}
          onChange={(code) => setParams({ code })}
        />
      </div>
      <Loaded query={query} height={240}>
        {({ groups }) =>
          groups.length === 0 ? (
            <Card>
              <Empty icon={CheckCircle} title="No dead letters wait">
                {everyGroup.length > 0
                  ? 'Others do, outside these filters.'
                  : 'An event that cannot be stored is kept here, with its cause.'}
              </Empty>
            </Card>
          ) : (
            <>
              {filter.code && (
                <Notice
                  title={<Prose text={groups[0].cause} />}
                  actions={filter.table && <EditButton section="tables" name={filter.table} label="Edit table" />}
                >
                  <Prose text={groups[0].cure} />
                </Notice>
              )}
              <Card flush title="Causes">
                <Table
                  label="Causes"
                  rows={groups}
                  columns={GROUP_COLUMNS}
                  rowKey={({ table, code, column }) => [table, code, column].join()}
                  firstRows={10}
                  onSelect={({ table, code }) => setParams({ table, code }, { push: true })}
                />
              </Card>
              <Letters filter={filter} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
