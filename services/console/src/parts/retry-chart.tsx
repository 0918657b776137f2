import { MeasureChart, Scope } from '../kit';

export function RetryChart({ scope }: { scope: Scope }): JSX.Element {
  return (
    <MeasureChart
      title="Transient failures"
      measures={['retries']}
      by="table"
      scope={scope}
      kind="bars"
      emptyTitle="No attempt failed in this time range"
    />
  );
}
