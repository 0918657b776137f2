import { useState } from 'react';
import { Button, Dialog, toast, useAction } from '../../kit';

function AcceptDialog({ table, onClose }: { table: string; onClose(): void }): JSX.Element {
  const resume = useAction('resume');
  function onSuccess(): void {
    toast(`The refused rows of ${table} become dead letters`);
    onClose();
  }
  const onSubmit = (): void =>
    resume.mutate({ body: { kind: 'table', name: table, acceptRefusals: true } }, { onSuccess });
  return (
    <Dialog
      title={`Drop the refused rows of ${table}`}
      onClose={onClose}
      error={resume.error}
      submit={{ label: 'Drop them', onSubmit, busy: resume.isLoading }}
    >
      <p>
        In the batches that now wait, every row that PostgreSQL refuses becomes a dead letter, however many there are.
        You can replay them later.
      </p>
      <p className="muted">This also lifts any pause of the table and of its connections.</p>
    </Dialog>
  );
}

/** For a long run of refused rows, when the events are at fault and not the table. */
export function AcceptRefusalsButton({ table }: { table: string }): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button operator onClick={() => setOpen(true)}>
        Drop refused rows
      </Button>
      {open && <AcceptDialog table={table} onClose={() => setOpen(false)} />}
    </>
  );
}
