import { Output } from '@weir/api-contract';
import { BarChart2 } from 'react-feather';
import {
  Bar,
  Bars,
  Button,
  Card,
  Empty,
  formatCompact,
  formatCount,
  formatDuration,
  formatPercent,
  plural,
} from '../../kit';
import { countBeyond, positionAmong } from './tolerance';

const FEWEST_BARS = 10;

interface DistributionProps {
  title: string;
  help: string;
  boundsMs: number[];
  delays: Output<'eventTime'>['lateness'];
  toleranceMs: number | null;
  onTolerance(lengthMs: number): void;
}

function barsOf(boundsMs: number[], counts: number[], position: number): Bar[] {
  const usedBars = counts.map((count) => count > 0).lastIndexOf(true) + 1;
  const shownBars = Math.max(FEWEST_BARS, usedBars, position === Infinity ? 0 : Math.ceil(position) + 1);
  return counts.slice(0, shownBars).map((count, index) => {
    const [from, to] = [boundsMs[index - 1], boundsMs[index]].map(formatDuration);
    const span = index === 0 ? 'No delay' : index === boundsMs.length ? `Over ${from}` : `Over ${from}, up to ${to}`;
    return {
      label: index === boundsMs.length ? 'more' : to,
      // The tail decides a tolerance, and would vanish on a linear scale.
      size: Math.log1p(count),
      text: count > 0 ? formatCompact(count) : '',
      title: `${span}: ${plural(count, 'event')}`,
      tone: index >= position ? 'warn' : 'info',
    };
  });
}

function verdict(boundsMs: number[], counts: number[], toleranceMs: number | null): string {
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (toleranceMs === null) return `The tolerance is off, so all ${formatCount(total)} pass.`;
  const { least, most } = countBeyond(boundsMs, counts, toleranceMs);
  const amount = least === most ? formatCount(most) : `${formatCount(least)} to ${formatCount(most)}`;
  return `${amount} of ${plural(total, 'event')} (${least === most ? '' : 'at most '}${formatPercent(
    most / total,
  )}) exceed ${formatDuration(toleranceMs)}.`;
}

/** Delays in buckets, with the tolerance as the form has it now. */
export function Distribution({
  title,
  help,
  boundsMs,
  delays: { counts, coveringMs },
  toleranceMs,
  onTolerance,
}: DistributionProps): JSX.Element {
  const isEmpty = counts.every((count) => count === 0);
  const position = toleranceMs === null ? Infinity : positionAmong(boundsMs, toleranceMs);
  const advice = !isEmpty && coveringMs !== null && coveringMs !== toleranceMs && (
    <Button small onClick={() => onTolerance(coveringMs)}>
      Try {formatDuration(coveringMs)}, which covers 99.9%
    </Button>
  );
  return (
    <Card
      title={title}
      note="events, on a log scale"
      subtitle={!isEmpty && verdict(boundsMs, counts, toleranceMs)}
      help={help}
      actions={advice}
    >
      {isEmpty ? (
        <Empty icon={BarChart2} title="Nothing measured in this time range">
          Only events with a time of their own are measured.
        </Empty>
      ) : (
        <Bars
          label={title}
          bars={barsOf(boundsMs, counts, position)}
          height={128}
          edgeLabels
          marker={toleranceMs === null ? undefined : { position, label: `Tolerance ${formatDuration(toleranceMs)}` }}
        />
      )}
    </Card>
  );
}
