import { isMapping } from '@weir/config';
import { formatPath, looseName } from '@weir/fields';
import { readRun } from '@weir/records';
import { Chunk, unreadable } from '../chunk';

const SAMPLE_EVENTS = 100;

/**
 * Throws if none of a chunk's first events has one of `fields`. Each would land as a row of NULLs, as a wrapper does
 * when it is taken for an event.
 */
export async function checkFields({ run }: Chunk, fields: string[]): Promise<void> {
  const known = new Set(fields.map(looseName));
  const strangers: Record<string, unknown>[] = [];
  let events = 0;
  for await (const record of readRun(run)) {
    while (events++ < SAMPLE_EVENTS && record.next()) {
      const event = parse(String(record.value()));
      if (!isMapping(event)) continue;
      if (Object.keys(event).some((name) => known.has(looseName(name)))) return;
      strangers.push(event);
    }
  }
  const members = Object.entries(strangers.find((event) => Object.keys(event).length > 0) ?? {});
  if (members.length === 0) return;
  const [batch] = members.find(([, value]) => Array.isArray(value) && isMapping(value[0])) ?? [];
  const names = JSON.stringify(
    members
      .map(([name]) => name)
      .join(', ')
      .slice(0, 200),
  );
  throw unreadable(
    `No event near the top has a field that the table takes. The first has ${names}`,
    batch === undefined
      ? `The table takes ${fields
          .slice(0, 12)
          .join(', ')}. Check the table's name, or point its columns to the fields with \`from\`.`
      : `If the events are the items of ${formatPath([batch])}, give that as \`each\`.`,
  );
}

/** A line that is not JSON becomes a dead letter later. */
function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
