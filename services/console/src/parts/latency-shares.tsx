import { Measure, MEASURES, STAGES } from '@weir/api-contract';
import { Card, formatDuration, Loaded, Scope, useRangedApi } from '../kit';
import { Shares } from './shares';
import { STAGE_INFO } from './stages';

const PARTS: { label: string; measure: Measure }[] = [
  { label: 'Before Weir', measure: 'discoveryLatency' },
  ...STAGES.map((stage) => ({ label: STAGE_INFO[stage].name, measure: `latency.${stage}.avg` as const })),
];

export function LatencyShares({ scope }: { scope: Scope }): JSX.Element {
  const query = useRangedApi('breakdown', { measures: PARTS.map(({ measure }) => measure), ...scope });
  return (
    <Card title="Where the time goes" note="on average">
      <Loaded query={query} height={72}>
        {({ total }) => (
          <Shares
            format={formatDuration}
            shares={PARTS.map(({ label, measure }) => ({ label, value: total[measure], help: MEASURES[measure].help }))}
          />
        )}
      </Loaded>
    </Card>
  );
}
