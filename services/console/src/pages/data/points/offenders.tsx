import { useState } from 'react';
import { List } from 'react-feather';
import { Button, CodeBlock, Loaded, MoreFields, TextRows, useApi, useIsOperator } from '../../../kit';
import { groupFilter, isBreaching, Point } from './point';

/** The statistics for which single rows can be at fault. */
const BLAMING = /\.(min|max|avg|p[\d.]+|count|nulls|null_ratio|duplicates|invalid|invalid_ratio)$/;

export const canBlameRows = (point: Point): boolean => isBreaching(point) && BLAMING.test(point.metric);

/** In a wide table, the column at fault could be far off the screen. */
function blamedFirst(
  point: Point,
  columns: string[],
  rows: (string | null)[][],
): { columns: string[]; rows: (string | null)[][] } {
  const blamed = Math.max(0, columns.indexOf(point.metric.replace(BLAMING, '')));
  const moved = <Cell,>(cells: Cell[]): Cell[] => [cells[blamed], ...cells.filter((_, index) => index !== blamed)];
  return { columns: moved(columns), rows: rows.map(moved) };
}

/** Read only when asked for, since that costs a scan of the slice. */
export function Offenders({ probe, point }: { probe: string; point: Point }): JSX.Element | null {
  const [wanted, setWanted] = useState(false);
  const input = { probe, metric: point.metric, slice: point.slice || undefined, group: groupFilter(point.groupKey) };
  const query = useApi('offenders', input, { refreshMs: false, enabled: useIsOperator() && wanted });
  if (!canBlameRows(point)) return null;
  if (!wanted)
    return (
      <div>
        <Button icon={List} operator onClick={() => setWanted(true)}>
          Show offending rows
        </Button>
      </div>
    );
  return (
    <Loaded query={query}>
      {({ columns, rows, sql }) => (
        <div className="stack tight">
          <h3>
            Offending rows <span className="title-note">a sample, as the table is now</span>
          </h3>
          <div className="inset-table">
            <TextRows label="Offending rows" {...blamedFirst(point, columns, rows)} />
          </div>
          <MoreFields label="SQL for all of them">
            <CodeBlock>{sql}</CodeBlock>
          </MoreFields>
        </div>
      )}
    </Loaded>
  );
}
