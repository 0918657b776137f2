import { Measure, MEASURES, Output } from '@weir/api-contract';
import { ReactNode } from 'react';
import { Activity } from 'react-feather';
import {
  Card,
  Column,
  Empty,
  formatUnit,
  groupLabel,
  InTurn,
  Link,
  Loaded,
  Scope,
  Segmented,
  Table,
  tableAddress,
  useChoice,
  useRangedApi,
  useSetParams,
} from '../kit';

export type Group = Output<'breakdown'>['groups'][number];
export type Grouping = 'table' | 'schema' | 'connection';

/** A heading, and the measure under it. */
export type Figure = [header: string, measure: Measure];

const NAME_HEADERS = { table: 'Table', schema: 'Schema', connection: 'Connection' };

export function useGrouping(): ['table' | 'schema', JSX.Element] {
  const [by, setBy] = useChoice('by', ['table', 'schema'] as const);
  const options = [
    { value: 'table', label: 'By table' },
    { value: 'schema', label: 'By schema' },
  ] as const;
  return [by, <Segmented key="by" label="Grouping" value={by} onChange={setBy} options={options} />];
}

interface BreakdownProps {
  title: string;
  figures: Figure[];
  by: Grouping;
  scope: Scope;
  actions?: ReactNode;
  moreColumns?: Column<Group>[];
}

/** Events that took no route have a group with no name, which is worth a row only if it has a figure. */
const saysSomething = ({ name, values }: Group): boolean => name !== '' || Object.values(values).some(Boolean);

function BreakdownCard({ title, figures, by, scope, actions, moreColumns = [] }: BreakdownProps): JSX.Element {
  const query = useRangedApi(
    'breakdown',
    { measures: figures.map(([, measure]) => measure), by, ...scope },
    { keepPrevious: false },
  );
  const setParams = useSetParams();
  const columns: Column<Group>[] = [
    {
      header: NAME_HEADERS[by],
      cell: ({ name }) => (by === 'table' && name ? <Link to={tableAddress(name)}>{name}</Link> : groupLabel(name)),
      sortBy: ({ name }) => name,
    },
    ...figures.map(
      ([header, measure]): Column<Group> => ({
        header,
        numeric: true,
        help: MEASURES[measure].help,
        cell: ({ values }) => (
          <span className={values[measure] ? undefined : 'muted'}>
            {formatUnit(MEASURES[measure].unit, values[measure])}
          </span>
        ),
        sortBy: ({ values }) => values[measure],
      }),
    ),
    ...moreColumns,
  ];
  const narrow = ({ name }: Group): void => setParams({ [by]: scope[by] === name ? null : name }, { push: true });
  return (
    <Card flush title={title} actions={actions}>
      <Loaded query={query} height={250}>
        {({ groups }) => (
          <Table
            label={title}
            rows={groups.filter(saysSomething)}
            columns={columns}
            rowKey={({ name }) => name}
            firstRows={8}
            onSelect={by === 'connection' ? undefined : narrow}
            isSelected={({ name }) => scope[by] === name}
            empty={<Empty icon={Activity} title="Nothing in this time range" />}
          />
        )}
      </Loaded>
    </Card>
  );
}

/** Figures for each table, schema or connection. Choosing a table or a schema narrows the page to it. */
export function Breakdown(props: BreakdownProps): JSX.Element {
  return (
    <InTurn height={300}>
      <BreakdownCard {...props} />
    </InTurn>
  );
}
