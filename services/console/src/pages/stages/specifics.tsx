import { Stage } from '@weir/api-contract';
import { Grid, MeasureChart, Scope, useOverview } from '../../kit';
import { describePolicy, PolicyButton } from '../../parts/batching-policy';
import { Breakdown, Group, useGrouping } from '../../parts/breakdown';
import { LatencyShares } from '../../parts/latency-shares';
import { FlushButton } from '../../parts/flush';
import { RetryChart } from '../../parts/retry-chart';

function Connections({ scope }: { scope: Scope }): JSX.Element {
  return (
    <>
      <Breakdown
        title="Connections"
        by="connection"
        scope={scope}
        figures={[
          ['Received', 'received'],
          ['Processed', 'processed'],
          ['Dropped', 'droppedOnRead'],
          ['Bytes', 'receivedBytes'],
          ['Blobs', 'receivedBlobs'],
          ['Discovery latency', 'discoveryLatency'],
        ]}
      />
      <Grid>
        <MeasureChart title="Discovery latency" measures={['discoveryLatency']} by="connection" scope={scope} />
        <MeasureChart title="Bytes by connection" measures={['receivedBytes']} by="connection" scope={scope} rate />
      </Grid>
    </>
  );
}

function Batches({ scope }: { scope: Scope }): JSX.Element {
  const [by, chooser] = useGrouping();
  const tables = useOverview().data?.tables ?? [];
  function policyOf({ name }: Group): JSX.Element | null {
    const policies = new Set(
      tables.filter((table) => table[by] === name).map(({ batching }) => describePolicy(batching)),
    );
    if (policies.size === 0) return null;
    return (
      <div className="row">
        {policies.size === 1 ? [...policies] : 'Differs by table'}
        <PolicyButton small label="Edit" section={`${by}s`} name={name} />
      </div>
    );
  }
  return (
    <>
      <Breakdown
        title="Batches"
        by={by}
        scope={scope}
        actions={
          <>
            {chooser}
            <PolicyButton label="Default policy" />
            <FlushButton table={scope.table} />
          </>
        }
        figures={[
          ['Batches', 'batches'],
          ['Duration', 'latency.batching_manager.avg'],
          ['Size', 'batchBytes.avg'],
          ['Events', 'eventsPerBatch'],
          ['By time', 'sealed.time'],
          ['By size', 'sealed.size'],
          ['By count', 'sealed.count'],
          ['By flush', 'sealed.flush'],
        ]}
        moreColumns={[
          {
            header: 'Policy in force',
            numeric: true,
            cell: policyOf,
            help: 'A batch is sealed at the first of these limits.',
          },
        ]}
      />
      <Grid columns={3}>
        <MeasureChart title="Batch duration" measures={['latency.batching_manager.avg']} by={by} scope={scope} />
        <MeasureChart title="Batch size" measures={['batchBytes.avg']} by={by} scope={scope} />
        <MeasureChart
          title="Seal reasons"
          kind="bars"
          scope={scope}
          measures={(['time', 'size', 'count', 'flush'] as const).map((label) => ({
            label,
            measure: `sealed.${label}`,
          }))}
        />
      </Grid>
    </>
  );
}

function Slots({ scope }: { scope: Scope }): JSX.Element {
  return (
    <Grid>
      <MeasureChart title="Utilization" measures={['utilization']} scope={scope} kind="area" />
      <RetryChart scope={scope} />
    </Grid>
  );
}

/** What only that stage's page shows. */
export const SPECIFICS: Record<Stage, (props: { scope: Scope }) => JSX.Element> = {
  data_connection: Connections,
  batching_manager: Batches,
  ingestion_manager: Slots,
  storage_engine: LatencyShares,
};
