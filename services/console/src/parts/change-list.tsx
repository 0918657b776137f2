import { Input } from '@weir/api-contract';
import { useState } from 'react';
import { FileText } from 'react-feather';
import {
  Badge,
  ChangeView,
  CHANGE_TONES,
  Column,
  Dialog,
  Empty,
  ItemOf,
  Loaded,
  LoadMore,
  sentenceCase,
  Table,
  Time,
  usePagedApi,
} from '../kit';

type Change = ItemOf<'catalogChanges'>;

const COLUMNS: Column<Change>[] = [
  {
    header: 'Version',
    secondary: true,
    cell: ({ version }) => version,
    help: 'Each edit makes one version of the catalog.',
  },
  { header: 'Change', cell: ({ action }) => <Badge tone={CHANGE_TONES[action]}>{sentenceCase(action)}</Badge> },
  {
    header: 'Entry',
    cell: ({ section, name }) => (
      <>
        <span className="muted">{section} / </span>
        {name}
      </>
    ),
  },
  {
    header: 'What changed',
    secondary: true,
    cell: ({ action, differences }) =>
      action === 'replace' ? (
        <span className="clip mono">{differences.map(({ path }) => path).join(', ')}</span>
      ) : (
        <span className="muted">The whole entry</span>
      ),
  },
  {
    header: 'By',
    secondary: true,
    cell: ({ author, source }) => (
      <>
        {author} <span className="muted">{source === 'file' ? 'from a file' : 'in the console'}</span>
      </>
    ),
  },
  { header: 'When', numeric: true, cell: ({ changedAt }) => <Time value={changedAt} /> },
];

export function ChangeList(filter: Pick<Input<'catalogChanges'>, 'section' | 'name'>): JSX.Element {
  const query = usePagedApi('catalogChanges', filter);
  const [open, setOpen] = useState<Change>();
  return (
    <>
      <Loaded query={query}>
        {(changes) => (
          <Table
            label="Changes"
            rows={changes}
            columns={COLUMNS}
            rowKey={({ version, section, name }) => [version, section, name].join()}
            onSelect={(change) => setOpen(change)}
            empty={<Empty icon={FileText} title="No changes" />}
          />
        )}
      </Loaded>
      <LoadMore query={query} />
      {open && (
        <Dialog wide title={`Version ${open.version}`} onClose={() => setOpen(undefined)}>
          <ChangeView change={open} />
        </Dialog>
      )}
    </>
  );
}
