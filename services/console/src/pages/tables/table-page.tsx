import { useParams } from 'react-router-dom';
import { Card, CodeBlock, Loaded, Page, Segmented, sentenceCase, useApi, useChoice } from '../../kit';
import { PolicyButton } from '../../parts/batching-policy';
import { ChangeList } from '../../parts/change-list';
import { definitionOf, EditButton } from '../../parts/definition';
import { FlushButton } from '../../parts/flush';
import { PauseButton } from '../../parts/pause';
import { StateBadge } from '../../parts/state';
import { Audit } from './audit';
import { Batches } from './batches';
import { Status } from './status';

const TABS = ['status', 'batches', 'audit', 'definition'] as const;

function Definition({ table }: { table: string }): JSX.Element {
  const entry = { section: 'tables', name: table } as const;
  return (
    <>
      <Card title="Definition" actions={<EditButton {...entry} />}>
        <Loaded query={useApi('catalog', {})}>
          {(catalog) => <CodeBlock>{definitionOf(catalog, entry)}</CodeBlock>}
        </Loaded>
      </Card>
      <Card flush title="Changes">
        <ChangeList {...entry} />
      </Card>
    </>
  );
}

export function TablePage(): JSX.Element {
  const { table = '' } = useParams();
  const [tab, setTab] = useChoice('tab', TABS);
  const query = useApi('why', { table }, { refreshMs: 2000 });
  const actions = query.data && (
    <>
      <PolicyButton label="Batching" section="tables" name={table} />
      <FlushButton table={table} />
      <PauseButton kind="table" name={table} holds={query.data.holds} />
    </>
  );
  return (
    <Page
      title={table}
      parents={[{ label: 'Tables', to: '/tables' }]}
      badge={query.data && <StateBadge state={query.data.state} />}
      ranged={tab === 'status'}
      actions={actions}
    >
      <Loaded query={query} height={360}>
        {(why) => (
          <>
            <Segmented
              tabs
              label="View"
              value={tab}
              onChange={setTab}
              options={TABS.map((value) => ({ value, label: sentenceCase(value) }))}
            />
            {tab === 'status' && <Status why={why} />}
            {tab === 'batches' && <Batches table={table} />}
            {tab === 'audit' && <Audit table={table} />}
            {tab === 'definition' && <Definition table={table} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
