import { isDeepStrictEqual } from 'util';
import type { ConnectionSpec } from '@weir/catalog';
import { groupBy, sum } from '@weir/collections';
import type { Session } from '@weir/database';
import { VerdictWriter } from '@weir/event-time';
import { holdsWholeMessage, openFormat } from '@weir/formats';
import {
  CountDeltas,
  countReceived,
  insertBlobs,
  insertDeadLetters,
  LetterOrigin,
  NewBlob,
  Reading,
  storedHeaders,
} from '@weir/ledger';
import { Run, RunWriter } from '@weir/records';
import type { Operator } from '../context';
import { replaySorter } from './replay-sorter';

export interface TakenLetter extends LetterOrigin {
  id: number;
  timestampMs: number | null;
  assignedUs: number | null;
  key: Buffer | null;
  headers: Parameters<typeof storedHeaders>[0];
  payload: Buffer | null;
  source: Omit<Reading, 'split'>;
  bytes: number;
  code: string;
  /** The storage engine dropped it, so it has passed routing, `where` and the time policy. */
  sorted: boolean;
}

const DROPS_A_SORT = 5_000;

type Restaged = Pick<NewBlob, 'table' | 'events' | 'run' | 'verdicts' | 'source'>;

/**
 * Moves letters from `dropped` back in flight, read by their connection as it now stands. Returns the new blobs. An event
 * that still takes no route becomes a new dead letter.
 */
export async function restage(
  operator: Operator,
  session: Session,
  letters: TakenLetter[],
): Promise<(NewBlob & { id: number })[]> {
  const counts = new CountDeltas();
  const blobs: NewBlob[] = [];
  for (const alike of stretches(letters)) {
    const [{ connection: name, topic, partition, table, source, sorted, code }] = alike;
    const connection = topic === null ? undefined : operator.catalog.connections.get(name);
    counts.add(name, table, { dropped: -alike.length, dead_letter_bytes: -sum(alike, ({ bytes }) => bytes) });
    const restaged =
      connection &&
      !(sorted && !holdsWholeMessage(code) && isDeepStrictEqual(source.format, asStored(connection.format)))
        ? await sortAgain(operator, session, connection, alike, counts)
        : [asBefore(alike, connection ?? source)];
    const stamp = { connection: name, topic, partition, completeBefore: null, discoveredAtMs: Date.now(), flush: true };
    blobs.push(...restaged.map((blob) => ({ ...blob, ...stamp })));
  }
  const ids = await insertBlobs(session, blobs);
  await counts.write(session);
  return blobs.map((blob, index) => ({ ...blob, id: ids[index] }));
}

/** Letters that can share a run: of one origin and reading, with offsets that never fall. */
function stretches(letters: TakenLetter[]): TakenLetter[][] {
  const alike = groupBy(letters, ({ connection, topic, partition, table, source, sorted, code }) =>
    JSON.stringify([connection, topic, partition, table, source, sorted, holdsWholeMessage(code)]),
  );
  return [...alike.values()].flatMap((group) => {
    // Offsets outside Kafka restart with each request, and there the order of the drops is the order of the events.
    if (group[0].topic !== null)
      return [group.sort((one, other) => one.offset - other.offset || one.index - other.index)];
    let stretch = 0;
    return [
      ...groupBy(group.entries(), ([index, { offset }]) =>
        index > 0 && offset < group[index - 1].offset ? ++stretch : stretch,
      ).values(),
    ].map((entries) => entries.map(([, letter]) => letter));
  });
}

function asBefore(letters: TakenLetter[], { format, envelope, eventTime }: Omit<Reading, 'split'>): Restaged {
  const verdicts = new VerdictWriter();
  for (const { index, assignedUs } of letters) {
    if (index > 0) verdicts.index(index);
    if (assignedUs === null) verdicts.plain();
    else verdicts.adjusted(assignedUs);
  }
  const source = { format, envelope, eventTime, split: true, replay: true };
  return {
    table: letters[0].table ?? '',
    events: letters.length,
    run: runOf(letters),
    verdicts: verdicts.finish(),
    source,
  };
}

/** They leave the books and are received anew, since another format or route may make other events of them. */
async function sortAgain(
  operator: Operator,
  session: Session,
  connection: ConnectionSpec,
  letters: TakenLetter[],
  counts: CountDeltas,
): Promise<Restaged[]> {
  const [{ table, topic, partition, source, code }] = letters;
  const { name, format, envelope, eventTime } = connection;
  const reading = { format, envelope, eventTime };
  const sorter = replaySorter(operator, connection, {
    connection: name,
    topic: topic ?? '',
    partition: partition ?? 0,
  });
  const split = !holdsWholeMessage(code) && !openFormat(source.format, operator.settings.registries).oneEventPerRecord;
  // Each letter of a message of notices holds all of that message.
  const run = runOf(
    connection.notices ? letters.filter(({ offset }, index) => offset !== letters[index - 1]?.offset) : letters,
  );
  counts.add(name, table, { received: -letters.length });

  const restaged: Restaged[] = [];
  // Whole messages may hold any number of bad events. Single events share offsets, so their run cannot be cut.
  const options = { split, maxDrops: split ? Infinity : DROPS_A_SORT };
  for (let { fromOffset } = run; fromOffset < run.toOffset; ) {
    const { blobs, drops, skipped, toOffset } = await sorter.sort({ ...run, fromOffset }, Date.now(), options);
    countReceived(
      counts,
      name,
      { drops, skipped, timeCounts: new Map() },
      blobs.map((blob) => ({ ...blob, discoveredAtMs: 0 })),
    );
    await insertDeadLetters(
      session,
      drops.map((drop) => ({ ...drop, connection: name, topic, partition, reading })),
      counts,
    );
    restaged.push(
      ...blobs.map(({ table, events, run, verdicts, split }) => ({
        table,
        events,
        run,
        verdicts,
        source: { ...reading, split, replay: true },
      })),
    );
    fromOffset = toOffset;
  }
  return restaged;
}

function runOf(letters: TakenLetter[]): Run {
  const writer = new RunWriter();
  for (const { offset, timestampMs, key, headers, payload } of letters) {
    writer.append({
      offset,
      timestampMs: Math.round(timestampMs ?? -1),
      key,
      headers: storedHeaders(headers),
      value: payload,
    });
  }
  return writer.finish();
}

const asStored = (value: unknown): unknown => JSON.parse(JSON.stringify(value));
