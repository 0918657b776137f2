import { once } from 'events';
import { CatalogWatcher } from '@weir/catalog';
import { colors, confirm, EXIT, formatTable, integerArgument, plain, printResult, timeArgument } from '@weir/cli-kit';
import { sum } from '@weir/collections';
import { dispatchState } from '@weir/ledger';
import {
  Bytes,
  connectionsOf,
  Operator,
  Replayed,
  groupLetters,
  Letter,
  LetterFilter,
  LetterGroup,
  listLetters,
  purgeLetters,
  replayLetters,
} from '@weir/operations';
import { JsonOption, withOperator } from './operator';
import { ago, counted, labelled } from './words';

interface Options extends JsonOption, Pick<LetterFilter, 'table' | 'connection' | 'code'> {
  id?: string[];
  since?: string;
  until?: string;
  dryRun?: boolean;
}

const NONE = 'No dead letters.';
const SHOWN_CHARACTERS = 2_000;

function filterOf({ table, connection, code, id, since, until }: Options): LetterFilter {
  const time = (option: string, text?: string): number | undefined =>
    text === undefined ? undefined : timeArgument(option, text);
  return {
    table,
    connection,
    code,
    ids: id?.map((text) => integerArgument('--id', text)),
    sinceMs: time('--since', since),
    untilMs: time('--until', until),
  };
}

export async function summarize(options: Options): Promise<void> {
  printResult(options, await withOperator((operator) => groupLetters(operator, filterOf(options))), renderGroups);
}

export async function show(options: Options & { limit: string }): Promise<void> {
  const limit = integerArgument('--limit', options.limit, 1);
  const letters = await withOperator((operator) => listLetters(operator, filterOf(options), { limit }));
  printResult(options, letters, () => letters.map(renderLetter).join('\n\n') || NONE);
}

export function exportAll(options: Options): Promise<void> {
  const filter = filterOf(options);
  return withOperator(async (operator) => {
    for (let afterId = 0; ; ) {
      const page = await listLetters(operator, filter, { afterId, limit: 5_000 });
      if (page.length === 0) return;
      if (!process.stdout.write(page.map((letter) => `${JSON.stringify(letter)}\n`).join('')))
        await once(process.stdout, 'drain');
      afterId = page[page.length - 1].id;
    }
  });
}

/** A table that no topic feeds may be one of `weir ingest`, with no service to land what is replayed. */
async function replayAndLand(operator: Operator, options: Options & { overwrite?: boolean }): Promise<Replayed> {
  const { database } = operator;
  const replayAll = (): Promise<Replayed> => replayLetters(operator, filterOf(options), options);
  if (options.dryRun || (await dispatchState(database)).slots > 0) return replayAll();
  const named = new Set((await groupLetters(operator, filterOf(options))).flatMap(({ table }) => table ?? []));
  const tables = [...named].filter((table) => connectionsOf(operator.catalog, table).length === 0);
  const { waitForTable, withLanding } = await import('../../landing');
  const catalog = new CatalogWatcher(database);
  await catalog.refresh();
  return withLanding(operator, catalog, tables, async () => {
    const [replayed, startedAtMs] = [await replayAll(), Date.now()];
    for (const table of tables) {
      const waiting = 'select from weir.blobs where table_name = $1 limit 1';
      while ((await database.query(waiting, [table])).length > 0) await waitForTable(database, table, startedAtMs);
    }
    return replayed;
  });
}

export async function replay(options: Options & { overwrite?: boolean }): Promise<void> {
  const replayed = await withOperator((operator) => replayAndLand(operator, options));
  printResult(options, replayed, ({ letters, inFlight, remaining }) => {
    if (options.dryRun) return `This would replay ${counted(letters, 'dead letter')}.`;
    const rest = remaining > 0 ? ` ${remaining} remain, because their table is not landing: see \`weir why\`.` : '';
    return `Replayed ${counted(letters, 'dead letter')}, which put ${counted(
      inFlight,
      'event',
    )} in flight. Any that is dropped again becomes a new dead letter.${rest}`;
  });
  if (replayed.remaining > 0) process.exitCode = EXIT.failed;
}

export async function purge(options: Options & { yes?: boolean }): Promise<void> {
  const { dryRun = false } = options;
  const letters = await withOperator(async (operator) => {
    const groups = await groupLetters(operator, filterOf(options));
    const count = sum(groups, ({ events }) => events);
    if (dryRun || count === 0) return count;
    await confirm(`Delete ${counted(count, 'dead letter')} for good?`, options);
    // What was dropped while the question stood was not agreed to.
    return purgeLetters(operator, {
      ...filterOf(options),
      lastId: Math.max(...groups.map(({ sampleId }) => sampleId)),
    });
  });
  printResult(
    options,
    { letters, dryRun },
    () => `${dryRun ? 'This would purge' : 'Purged'} ${counted(letters, 'dead letter')}.`,
  );
}

function renderGroups(groups: LetterGroup[]): string {
  if (groups.length === 0) return NONE;
  const rows = groups.map(({ table, code, events, lastDroppedAt, sample }) => [
    table ?? '(unrouted)',
    code,
    events,
    ago(lastDroppedAt),
    sample,
  ]);
  const cures = new Set(groups.map(({ code, cure }) => `${colors.bold(code)}: ${cure}`));
  return [formatTable(['TABLE', 'CODE', 'EVENTS', 'LAST', 'NEWEST'], rows), '', ...cures].join('\n');
}

function renderLetter({
  id,
  table,
  connection,
  topic,
  partition,
  offset,
  code,
  message,
  droppedAt,
  key,
  headers,
  payload,
}: Letter): string {
  return [
    colors.bold(plain(`${id}  ${table ?? '(unrouted)'}  ${code}`)),
    ...labelled([
      ['Cause', message],
      ['From', `${connection}, ${topic === null ? `event ${offset}` : `${topic}:${partition}:${offset}`}`],
      ['Dropped', droppedAt.toISOString()],
      ['Key', key && bytesText(key)],
      ['Headers', headers.map(({ name, value }) => `${name}=${bytesText(value)}`).join(', ')],
      ['Payload', bytesText(payload) || '(empty)'],
    ]),
  ].join('\n');
}

function bytesText(bytes: Bytes): string {
  const text = bytes === null ? '(null)' : 'text' in bytes ? bytes.text : `base64:${bytes.base64}`;
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}... (--json has it whole)` : text;
}
