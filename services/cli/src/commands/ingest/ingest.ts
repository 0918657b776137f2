import { CatalogWatcher } from '@weir/catalog';
import { Context, EXIT, printResult, withContext } from '@weir/cli-kit';
import { formatProblem, validate } from '@weir/config';
import { WeirError } from '@weir/errors';
import { digestOf, FileType, withLocalFile } from '@weir/files';
import {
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
import { Clusters } from '@weir/reading';
import { tuneV8 } from '@weir/settings';
import { StandIn } from '@weir/stages';
import { z } from 'zod';
import { checkReadable } from '../../named-file';
import { waitForTable } from './patience';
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
  tuneV8();
  await withContext((context) =>
    withLanding(context, options, (job) => job.run(files, { ...value, type: options.format })),
  );
}

/** Keeps the table landing during `work`, whether or not any service runs. */
async function withLanding(
  { database, settings }: Context,
  options: IngestOptions,
  work: (job: Job) => Promise<void>,
): Promise<void> {
  const catalog = new CatalogWatcher(database);
  const intake = new Intake(database, catalog);
  const { name } = await intake.table(options.table);
  const clusters = new Clusters(settings);
  const stopping = new AbortController();
  const landing = new StandIn(name, database, catalog, clusters, settings).run(stopping.signal);
  try {
    await Promise.race([landing, work(new Job(intake, { ...options, table: name }))]);
  } finally {
    stopping.abort();
    await landing.finally(() => clusters.close());
  }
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
      if (again) await forgetLoad(this.intake.database, key);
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
