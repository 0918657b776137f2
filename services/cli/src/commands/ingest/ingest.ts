import { CatalogWatcher } from '@weir/catalog';
import { EXIT, printResult, withContext } from '@weir/cli-kit';
import { formatProblem, validate } from '@weir/config';
import { WeirError } from '@weir/errors';
import { digestOf, FileType, withLocalFile } from '@weir/files';
import {
  continueGrownFile,
  dropsOf,
  eventsInFlight,
  FILE_CONNECTION,
  FileOutcome,
  forgetLoad,
  Intake,
  loadFile,
  ReadOptions,
  readOptionsSchema,
} from '@weir/intake';
import { z } from 'zod';
import { waitForTable, withLanding } from '../../landing';
import { checkReadable } from '../../named-file';
import { clearProgress, showProgress } from './progress-bar';
import { FileReport, renderReports } from './report';

export interface IngestOptions {
  table: string;
  format?: FileType;
  again?: boolean;
  json?: boolean;
}

const LISTED_DROPS = 20;

export async function ingest(files: string[], options: IngestOptions): Promise<void> {
  const { value, problems } = validate(z.object(readOptionsSchema), options);
  if (!value)
    throw new WeirError('usage_invalid', problems.map((problem) => `--${formatProblem(problem).trim()}`).join('\n'));
  for (const file of files) await checkReadable(file);
  await withContext(async (context) => {
    const catalog = new CatalogWatcher(context.database);
    const intake = new Intake(context.database, catalog);
    const { name } = await intake.table(options.table);
    const job = new Job(intake, { ...options, table: name });
    await withLanding(context, catalog, [name], () => job.run(files, { ...value, type: options.format }));
  });
}

class Job {
  private readonly startedAtMs = Date.now();

  constructor(private readonly intake: Intake, private readonly options: IngestOptions) {}

  /** A file that cannot be read stops the run, to keep the order of a keyed table. Those before it still land. */
  async run(files: string[], read: ReadOptions): Promise<void> {
    const { table } = this.options;
    const loaded: (FileOutcome & { file: string })[] = [];
    const reports: FileReport[] = [];
    try {
      for (const file of files) loaded.push({ file, ...(await this.load(file, read)) });
    } finally {
      try {
        for (const each of loaded) reports.push(await this.settle(each));
      } finally {
        clearProgress();
        if (reports.length > 0)
          printResult(this.options, { table, files: reports }, () => renderReports(table, reports));
      }
    }
    if (reports.some(({ dropped }) => dropped > 0)) process.exitCode = EXIT.failed;
  }

  private load(path: string, options: ReadOptions): Promise<FileOutcome> {
    const { table, again } = this.options;
    return withLocalFile(path, async (file) => {
      const key = { table, connection: FILE_CONNECTION, key: await digestOf(file), version: '' };
      const { database } = this.intake;
      await (again ? forgetLoad(database, key) : continueGrownFile(database, key, file));
      return loadFile(this.intake, {
        key,
        file,
        options,
        whenFull: (cap) => (cap.code === 'waiting_full' ? this.wait() : Promise.reject(cap)),
        onProgress: (pass, bytes) => showProgress(pass, path, bytes, file.size),
      });
    });
  }

  private async settle(load: FileOutcome & { file: string }): Promise<FileReport> {
    const { database } = this.intake;
    for (let waiting; (waiting = await eventsInFlight(database, load.id)) > 0; await this.wait()) {
      showProgress('landing', load.file, load.events - waiting, load.events);
    }
    return { ...load, ...(await dropsOf(database, load.id, LISTED_DROPS)) };
  }

  private wait(): Promise<void> {
    return waitForTable(this.intake.database, this.options.table, this.startedAtMs);
  }
}
