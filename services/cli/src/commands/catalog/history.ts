import { entryId, readChanges } from '@weir/catalog';
import { formatTable, integerArgument, printResult, withContext } from '@weir/cli-kit';

export async function printHistory(options: { limit: string; json?: boolean }): Promise<void> {
  const limit = integerArgument('--limit', options.limit, 1);
  const changes = await withContext(({ database }) => readChanges(database, limit));
  printResult(options, changes, () =>
    formatTable(
      ['VERSION', 'WHEN', 'ENTRY', 'CHANGE', 'FROM', 'BY'],
      changes.map((change) => [
        change.version,
        change.changedAt,
        entryId(change),
        change.before === null ? 'added' : change.after === null ? 'removed' : 'replaced',
        change.source,
        change.author,
      ]),
    ),
  );
}
