import { useState } from 'react';
import {
  Badge,
  Button,
  Dialog,
  Empty,
  ErrorNotice,
  formatCount,
  formatDuration,
  Loaded,
  LoadMore,
  sentenceCase,
  Table,
  TextField,
  Time,
  usePagedApi,
} from '../../../kit';
import { isBucket, STATUS_TONES } from '../points/point';
import { Probe } from '../target';
import { useRunProbes } from './use-run-probes';

/** A run that ends with a breach open has itself worked, so "Error" would mislead. */
const RESULTS = { ok: 'Passing', warning: 'Warning open', error: 'Breach open', failed: 'Could not run' };

function Backfill({ probe }: { probe: string }): JSX.Element {
  const [from, setFrom] = useState('');
  const [to, setTo] = useState('');
  const running = useRunProbes();
  return (
    <div className="form-box stack tight">
      <div className="form-row">
        <TextField label="Fill in the past from" type="date" value={from} onChange={setFrom} />
        <TextField label="Until (UTC), or now" type="date" value={to} onChange={setTo} />
        <Button
          operator
          disabled={!from}
          busy={running.isLoading}
          onClick={() => running.mutate({ probes: [probe], body: { from, to: to || undefined } })}
        >
          Compute
        </Button>
      </div>
      <ErrorNotice error={running.error} />
    </div>
  );
}

/** What each run of a probe cost. */
export function RunsDialog({ probe, onClose }: { probe: Probe; onClose(): void }): JSX.Element {
  const query = usePagedApi('runs', { probe: probe.name, limit: 10 });
  return (
    <Dialog wide title={`Runs of ${probe.name}`} onClose={onClose}>
      {probe.per.some(isBucket) && <Backfill probe={probe.name} />}
      <div className="inset-table">
        <Loaded query={query} height={240}>
          {(runs) => (
            <Table
              label="Runs"
              rows={runs}
              rowKey={({ id }) => id}
              empty={<Empty title="It has not run yet" />}
              columns={[
                { header: 'Started', cell: ({ startedAt }) => <Time value={startedAt} /> },
                { header: 'Cause', cell: ({ trigger }) => sentenceCase(trigger) },
                {
                  header: 'Result',
                  cell: ({ status, error }) => (
                    <span title={error ?? undefined}>
                      <Badge dot tone={STATUS_TONES[status]}>
                        {RESULTS[status]}
                      </Badge>
                    </span>
                  ),
                },
                { header: 'Engines', secondary: true, cell: ({ engines }) => engines.join(', ') },
                { header: 'Scans', numeric: true, secondary: true, cell: ({ scans }) => formatCount(scans) },
                { header: 'Rows read', numeric: true, secondary: true, cell: ({ rowsRead }) => formatCount(rowsRead) },
                { header: 'Points', numeric: true, secondary: true, cell: ({ points }) => formatCount(points) },
                { header: 'Took', numeric: true, cell: ({ durationMs }) => formatDuration(durationMs) },
              ]}
            />
          )}
        </Loaded>
        <LoadMore query={query} />
      </div>
    </Dialog>
  );
}
