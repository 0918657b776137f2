import { Zap } from 'react-feather';
import { Button, plural, toast, useAction } from '../kit';

/** Without a table, it flushes all. */
export function FlushButton({ table }: { table?: string }): JSX.Element {
  const flush = useAction('flush');
  const onClick = (): void =>
    flush.mutate(
      { body: { table } },
      {
        onSuccess({ flushed }) {
          const events = flushed.reduce((sum, each) => sum + each.events, 0);
          toast(events > 0 ? `Sealed ${plural(events, 'event')}` : 'No batch was open');
        },
        onError: (error) => toast(error.message, 'bad'),
      },
    );
  return (
    <Button
      operator
      icon={Zap}
      busy={flush.isLoading}
      onClick={onClick}
      title="Seal open batches without waiting for their limits"
    >
      {table ? 'Flush' : 'Flush all'}
    </Button>
  );
}
