import { Measure, MEASURES, Stage } from '@weir/api-contract';
import {
  address,
  Card,
  ErrorNotice,
  formatUnit,
  Grid,
  Help,
  Link,
  MeasureChart,
  Scope,
  Segmented,
  useChoice,
  useRangedApi,
} from '../../kit';
import './throughput.css';

const UNITS = ['Events', 'Bytes', 'Blobs'] as const;
const STEPS = [
  { label: 'Received', tone: 'info' },
  { label: 'Processed', tone: 'good' },
  { label: 'Dropped', tone: 'bad' },
] as const;

type Counted = [received: Measure, processed: Measure, dropped?: Measure];

/** The two managers pass on all they get. The data connection drops events before it makes blobs of the rest. */
const COUNTS: Record<Stage, Record<typeof UNITS[number], Counted>> = {
  data_connection: {
    Events: ['received', 'processed', 'droppedOnRead'],
    Bytes: ['receivedBytes', 'receivedBytes', 'bytesDroppedOnRead'],
    Blobs: ['receivedBlobs', 'receivedBlobs'],
  },
  batching_manager: {
    Events: ['processed', 'sealedEvents'],
    Bytes: ['receivedBytes', 'sealedBytes'],
    Blobs: ['receivedBlobs', 'sealedBlobs'],
  },
  ingestion_manager: {
    Events: ['sealedEvents', 'landedEvents'],
    Bytes: ['sealedBytes', 'landedBytes'],
    Blobs: ['sealedBlobs', 'landedBlobs'],
  },
  storage_engine: {
    Events: ['landedEvents', 'stored', 'droppedOnLanding'],
    Bytes: ['landedBytes', 'landedBytes', 'bytesDroppedOnLanding'],
    Blobs: ['landedBlobs', 'landedBlobs', 'droppedBlobs'],
  },
};

interface CountProps {
  unit: string;
  step: string;
  measure?: Measure;
  total?: Partial<Record<Measure, number | null>>;
  scope: Scope;
}

function Count({ unit, step, measure, total, scope }: CountProps): JSX.Element {
  function value(): JSX.Element | string {
    if (!measure) return <span className="muted">Never</span>;
    if (!total) return <span className="skeleton" />;
    const text = formatUnit(MEASURES[measure].unit, total[measure]);
    if (step !== 'Dropped' || !total[measure]) return text;
    return (
      <Link className="toned tone-bad" to={address('/failures', scope)}>
        {text}
      </Link>
    );
  }
  return (
    <div data-tile={`${unit} ${step.toLowerCase()}`}>
      <dt className="tile-label">{step}</dt>
      <dd className="tile-value">{value()}</dd>
      <Help>{measure ? MEASURES[measure].help : `This stage cannot drop ${unit.toLowerCase()}.`}</Help>
    </div>
  );
}

export function Throughput({ stage, scope }: { stage: Stage; scope: Scope }): JSX.Element {
  const [unit, setUnit] = useChoice('unit', UNITS);
  const counts = COUNTS[stage];
  const measures = [...new Set(Object.values(counts).flat())] as Measure[];
  const { data, error, refetch, isPreviousData } = useRangedApi('breakdown', { measures, ...scope });
  if (error && !data) return <ErrorNotice error={error} retry={refetch} />;
  const total = isPreviousData ? undefined : data?.total;
  const charted = STEPS.flatMap((step, index) => {
    const measure = counts[unit][index];
    return measure ? [{ ...step, measure }] : [];
  });
  return (
    <>
      <div className="stage-units">
        {UNITS.map((each) => (
          <Card key={each} title={each}>
            <dl className="stage-counts">
              {STEPS.map(({ label }, index) => (
                <Count key={label} unit={each} step={label} measure={counts[each][index]} total={total} scope={scope} />
              ))}
            </dl>
          </Card>
        ))}
      </div>
      <Grid>
        <MeasureChart
          title="Throughput"
          measures={charted}
          scope={scope}
          rate
          actions={<Segmented label="Unit" value={unit} onChange={setUnit} options={UNITS} />}
        />
        <MeasureChart title={`${unit} by table`} measures={[charted[0].measure]} by="table" scope={scope} rate />
      </Grid>
    </>
  );
}
