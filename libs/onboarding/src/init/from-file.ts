import { basename } from 'path';
import { WeirError } from '@weir/errors';
import { Char, formatPath, Kind } from '@weir/fields';
import { FileBytes, FileOptions, openFile } from '@weir/files';
import { readRun } from '@weir/records';
import { plainNumber } from '@weir/rows';
import { Proposal } from '../proposal';
import { shorten, snakeCase } from './names';
import { proposeNewTable } from './new-table';
import { NULL_MARKERS, takeNullMarkers } from './read-source';
import { FieldProfile, survey } from './survey';

/** Reads the start of a file as `weir ingest` would, and proposes a table for it. */
export async function proposeForFile(
  file: FileBytes,
  options: Pick<FileOptions, 'each'> & { table?: string; sample: number },
): Promise<{ proposal: Proposal; ingestOptions: string[] }> {
  const { format, chunks } = await openFile(file, { each: options.each });
  const samples = [];
  let events = 0;
  for await (const chunk of chunks) {
    samples.push({ topic: '', partition: 0, run: chunk.run });
    if ((events += chunk.events) >= options.sample) break;
  }
  const found = await survey({ samples, format, registries: new Map() });
  if (found.events === 0)
    throw new WeirError('usage_invalid', `${file.name} has no events to learn from. ${found.firstFault ?? ''}`.trim());
  // A file of one event is a wrapper, if one of its arrays holds objects.
  for (const { path, kinds } of found.events === 1 && !options.each ? found.fields : []) {
    const inner = kinds.has(Kind.Array) && (await holdsObjects(file, formatPath(path)));
    if (inner) return proposeForFile(file, { ...options, each: formatPath(path) });
  }
  if (format.type === 'csv')
    found.fields.forEach((field) => respellNumbers(field, format.delimiter === ';' ? ',' : '.'));
  const nulls = format.type === 'csv' ? takeNullMarkers(found.fields) : [];

  const name = basename(file.name);
  const table =
    options.table ?? (shorten(snakeCase(name.replace(/(\.\w+)?(\.gz)?$/i, ''))).replace(/^\d/, '_$&') || 'events');
  const proposal = new Proposal(`Proposed from ${found.events} events of ${name}.`);
  if (found.unreadable > 0)
    proposal.warnings.push(`${found.unreadable} sampled events cannot be read. The first: ${found.firstFault}`);
  proposeNewTable(proposal, table, found, false);
  const each = options.each ? ['--each', options.each] : [];
  return {
    proposal,
    ingestOptions: ['--table', table, ...each, ...(nulls.length > 0 ? ['--nulls', nulls.join()] : [])],
  };
}

async function holdsObjects(file: FileBytes, each: string): Promise<boolean> {
  for await (const { run } of (await openFile(file, { each })).chunks) {
    for await (const record of readRun(run)) return record.next() && record.value()?.[0] === Char.OpenBrace;
  }
  return false;
}

/** `weir ingest` reads `1.234,50`, so such a column is one of numbers. Codes such as `007` and `+33` stay text. */
function respellNumbers(field: FieldProfile, mark: '.' | ','): void {
  const plain = [...field.texts].map((text) =>
    NULL_MARKERS.includes(text) ? text : /^\+|\d \d/.test(text) ? undefined : plainNumber(text, mark),
  );
  if (plain.every((text) => text !== undefined)) field.texts = new Set(plain as string[]);
}
