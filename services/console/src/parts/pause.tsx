import { useState } from 'react';
import { Pause, Play } from 'react-feather';
import { Button, Dialog, Notice, Prose, TextField, toast, useAction } from '../kit';
import { TableStatus } from './state';

interface Target {
  kind: 'table' | 'connection';
  name: string;
}
type Holds = TableStatus['holds'];

const PAUSE_EFFECTS = {
  table: 'Landing stops once the batches under way have ended. Events wait, and none is lost.',
  connection:
    'Reading stops within a second. What has been read still lands, and the rest waits in Kafka for as long as its retention allows.',
};

function PauseDialog({ kind, name, onClose }: Target & { onClose(): void }): JSX.Element {
  const [reason, setReason] = useState('');
  const pause = useAction('pause');
  function onSuccess(): void {
    toast(`Paused ${name}`);
    onClose();
  }
  const onSubmit = (): void =>
    pause.mutate({ body: { kind, name, reason: reason.trim() || undefined } }, { onSuccess });
  return (
    <Dialog
      title={`Pause ${name}`}
      onClose={onClose}
      error={pause.error}
      submit={{ label: 'Pause', onSubmit, busy: pause.isLoading }}
    >
      <p>{PAUSE_EFFECTS[kind]}</p>
      <TextField
        label="Reason"
        value={reason}
        onChange={setReason}
        hint="Optional. Shown to whoever asks why it stands still."
      />
    </Dialog>
  );
}

function ResumeDialog({ kind, name, holds, onClose }: Target & { holds: Holds; onClose(): void }): JSX.Element {
  const resume = useAction('resume');
  const faults = holds.filter(({ stage }) => stage !== 'operator');
  function onSuccess(): void {
    toast(`Resumed ${name}`);
    onClose();
  }
  const onSubmit = (): void => resume.mutate({ body: { kind, name } }, { onSuccess });
  return (
    <Dialog
      title={`Resume ${name}`}
      onClose={onClose}
      error={resume.error}
      submit={{ label: 'Resume', onSubmit, busy: resume.isLoading }}
    >
      <p>This lifts every pause of the {kind === 'table' ? 'table and of its connections' : 'connection'}.</p>
      {faults.map((hold, index) => (
        <Notice key={index} tone="warn" title={hold.message}>
          <Prose text={hold.cure} />
        </Notice>
      ))}
      {faults.some(({ stage }) => stage === 'data_connection') && (
        <p>Where Kafka has lost records, resuming accepts the gap. The audit goes on showing it.</p>
      )}
    </Dialog>
  );
}

/** Resume while something waits for that, else Pause. */
export function PauseButton({ holds, small, ...target }: Target & { holds: Holds; small?: boolean }): JSX.Element {
  const [open, setOpen] = useState<'pause' | 'resume'>();
  const pauses = holds.filter(({ needsCommand }) => needsCommand);
  const onClose = (): void => setOpen(undefined);
  const paused = pauses.length > 0;
  return (
    <>
      <Button
        operator
        small={small}
        variant={paused ? 'primary' : undefined}
        icon={paused ? Play : Pause}
        onClick={() => setOpen(paused ? 'resume' : 'pause')}
      >
        {paused ? 'Resume' : 'Pause'}
      </Button>
      {open === 'pause' && <PauseDialog {...target} onClose={onClose} />}
      {open === 'resume' && <ResumeDialog {...target} holds={pauses} onClose={onClose} />}
    </>
  );
}
