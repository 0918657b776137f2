import type { ConnectionSpec } from '@weir/catalog';
import { WeirError } from '@weir/errors';
import { Chunk, FileBytes, OpenFile, openFile } from '@weir/files';
import { summarizeRun } from '@weir/records';
import type { Consignment, Intake } from './intake';
import { findLoad, Load, LoadKey, lockLoad, saveLoad } from './loads';
import type { ReadOptions } from './read-options';
import { examine } from './survey';
import { describeTarget } from './target';

export interface FileLoad extends Pick<Consignment, 'completeBeforeMs'> {
  key: LoadKey;
  file: FileBytes;
  options: ReadOptions;
  envelope?: ConnectionSpec['envelope'];
  /** Called while the table is at a cap. It waits a little, or throws to give up. */
  whenFull(cap: WeirError): Promise<void>;
  onProgress?(pass: 'checking' | 'loading', bytesRead: number): void;
}

export interface FileOutcome {
  id: string;
  events: number;
  /** How many of them earlier runs had taken. */
  takenBefore: number;
  /** What positions count. Unknown for a file that did not have to be opened. */
  unit?: OpenFile['unit'];
}

/** Puts a file's events in flight, a chunk a transaction, except those that any other run has taken or takes meanwhile. */
export async function loadFile(intake: Intake, request: FileLoad): Promise<FileOutcome> {
  const { key, file, options, envelope, completeBeforeMs } = request;
  let load = await findLoad(intake.database, key);
  const takenBefore = load?.events ?? 0;
  if (load?.finished) return { id: load.id, events: load.events, takenBefore };

  const target = await describeTarget(intake.database, await intake.table(key.table), envelope);
  const open = (pass: 'checking' | 'loading'): Promise<OpenFile> =>
    openFile(
      watched(file, (bytes) => request.onProgress?.(pass, bytes)),
      { ...options, ...target.header },
    );
  const spelling = await open('checking')
    .then((opened) => examine(target, opened, options))
    .catch((error) => Promise.reject(naming(file, error)));
  const { format, unit, chunks } = await open('loading');
  const advance = (step: (load: Load, stage: (chunk: Chunk) => Promise<void>) => Promise<Load>): Promise<Load> =>
    intake.commit({ ...key, completeBeforeMs }, async (session, stage) => {
      const locked = await lockLoad(session, key, file);
      const reading = { format: { ...format, ...spelling }, envelope, load: locked.id };
      const next = await step(locked, (chunk) => stage(reading, [chunk]));
      await saveLoad(session, next);
      return next;
    });

  for await (const chunk of chunks) {
    if (chunk.run.toOffset <= (load?.nextOffset ?? 0)) continue;
    for (let cap; (cap = await intake.blockage(key)); ) await request.whenFull(cap);
    load = await advance(async (locked, stage) => {
      if (locked.finished || chunk.run.toOffset <= locked.nextOffset) return locked;
      const rest = await restOf(chunk, locked.nextOffset);
      await stage(rest);
      return { ...locked, nextOffset: chunk.run.toOffset, events: locked.events + rest.events };
    });
  }
  const { id, events } = await advance(async (locked) => ({ ...locked, finished: true }));
  return { id, events, takenBefore, unit };
}

function naming({ name }: FileBytes, error: unknown): unknown {
  if (!(error instanceof WeirError) || error.recovery !== 'refuse') return error;
  return new WeirError(error.code, `${name}: ${error.message}`, { cure: error.cure });
}

/** Another run may have cut its chunks elsewhere. */
async function restOf(chunk: Chunk, fromOffset: number): Promise<Chunk> {
  if (fromOffset <= chunk.run.fromOffset) return chunk;
  const run = { ...chunk.run, fromOffset };
  return { run, events: (await summarizeRun(run)).records };
}

function watched(file: FileBytes, onRead: (bytesRead: number) => void): FileBytes {
  let bytesRead = 0;
  const read: FileBytes['read'] = (start, end) => {
    onRead(Math.min((bytesRead += end - start), file.size));
    return file.read(start, end);
  };
  return { ...file, read };
}
