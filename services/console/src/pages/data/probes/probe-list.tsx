import { useState } from 'react';
import { Clock, Edit2, Play, Trash2 } from 'react-feather';
import { Button, Card, CatalogDialog, formatDuration, Notice, Prose, Table, textIn, Time } from '../../../kit';
import { Health, Probe, ProbeSummary } from '../target';
import { RunsDialog } from './runs-dialog';
import { useRunProbes } from './use-run-probes';

export function RunFaults({ probes, onEdit }: { probes: ProbeSummary[]; onEdit(probe: string): void }): JSX.Element {
  return (
    <>
      {probes.map(
        ({ name, lastRun }) =>
          lastRun?.status === 'failed' && (
            <Notice
              key={name}
              tone="bad"
              title={`The last run of ${name} failed`}
              actions={
                <Button operator onClick={() => onEdit(name)}>
                  Edit the probe
                </Button>
              }
            >
              <Prose text={lastRun.error ?? lastRun.errorCode ?? ''} />
            </Notice>
          ),
      )}
    </>
  );
}

function scheduleOf({ definition: { run }, per, target }: Probe): string {
  if (run !== undefined) return textIn(run) || 'By hand';
  return target.kind === 'table' && per.some((each) => each !== 'whole') ? 'landing, 1h' : '1h';
}

function RunButton({ probe }: { probe: string }): JSX.Element {
  const running = useRunProbes();
  return (
    <Button
      small
      icon={Play}
      operator
      aria-label={`Run ${probe}`}
      busy={running.isLoading}
      onClick={() => running.mutate({ probes: [probe] })}
    >
      Run
    </Button>
  );
}

export function ProbeList({ probes, onEdit }: { probes: Probe[]; onEdit(probe: string): void }): JSX.Element {
  const [inspectedName, inspect] = useState<string>();
  const inspected = probes.find(({ name }) => name === inspectedName);
  const [removing, setRemoving] = useState<string>();
  return (
    <Card flush>
      <Table<Probe>
        label="Probes"
        rows={probes}
        rowKey={({ name }) => name}
        onSelect={({ name }) => inspect(name)}
        columns={[
          { header: 'Probe', cell: ({ name }) => <strong>{name}</strong> },
          { header: 'Health', cell: (probe) => <Health probes={[probe]} /> },
          {
            header: 'A point per',
            secondary: true,
            cell: ({ per, groupBy }) => per.join(', ') + groupBy.map((column) => ` × ${column}`).join(''),
          },
          {
            header: 'Metrics',
            secondary: true,
            numeric: true,
            cell: ({ metrics }) => {
              const names = [...new Set(metrics.map(({ metric }) => metric))];
              return <span title={names.join(', ')}>{names.length}</span>;
            },
          },
          {
            header: 'Runs on',
            secondary: true,
            cell: scheduleOf,
            help: 'A landing recomputes what it touched; an interval, everything.',
          },
          {
            header: 'Last run',
            secondary: true,
            cell: ({ lastRun }) => (
              <>
                <Time value={lastRun?.startedAt} ago />
                {lastRun && <span className="muted"> in {formatDuration(lastRun.durationMs)}</span>}
              </>
            ),
          },
          {
            header: 'Actions',
            numeric: true,
            cell: ({ name }) => (
              <span className="row">
                <RunButton probe={name} />
                <Button small icon={Clock} aria-label={`History of ${name}`} onClick={() => inspect(name)}>
                  History
                </Button>
                <Button small icon={Edit2} operator aria-label={`Edit ${name}`} onClick={() => onEdit(name)}>
                  Edit
                </Button>
                <Button
                  small
                  variant="quiet"
                  icon={Trash2}
                  operator
                  aria-label={`Remove ${name}`}
                  onClick={() => setRemoving(name)}
                />
              </span>
            ),
          },
        ]}
      />
      {inspected && <RunsDialog probe={inspected} onClose={() => inspect(undefined)} />}
      {removing && (
        <CatalogDialog
          title={`Remove the probe ${removing}`}
          edit={{ remove: [{ section: 'probes', name: removing }] }}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </Card>
  );
}
