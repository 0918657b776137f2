import { Grid, MeasureChart, Page } from '../../kit';
import { FailureList } from '../../parts/failure-list';
import { RetryChart } from '../../parts/retry-chart';
import { ScopeFilters, useScope } from '../../parts/scope';

export function FailuresPage(): JSX.Element {
  const scope = useScope();
  return (
    <Page
      title="Failures"
      subtitle="What was dropped, what was tried again, and the cure for each."
      ranged
      actions={<ScopeFilters />}
    >
      <FailureList scope={scope} />
      <Grid>
        <MeasureChart
          title="Events dropped"
          measures={['dropped']}
          by="table"
          scope={scope}
          kind="bars"
          emptyTitle="Nothing was dropped in this time range"
        />
        <RetryChart scope={scope} />
      </Grid>
    </Page>
  );
}
