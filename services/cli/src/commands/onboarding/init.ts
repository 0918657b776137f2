import { existsSync, writeFileSync } from 'fs';
import { readTextFile } from '@weir/config';
import { colors, integerArgument, note, plain, print, withContext } from '@weir/cli-kit';
import { WeirError } from '@weir/errors';
import { withLocalFile } from '@weir/files';
import { Proposal, proposeForConnector, proposeForFile, proposeForTable, proposeForTopic } from '@weir/onboarding';
import { checkReadable } from '../../named-file';

interface Options {
  topic?: string;
  file?: string;
  each?: string;
  table?: string;
  cluster?: string;
  sample: string;
  fromConnect?: string;
  probes?: string;
  output: string;
  force?: boolean;
}

export async function init(options: Options): Promise<void> {
  const { output } = options;
  if (output !== '-' && !options.force && existsSync(output)) {
    throw new WeirError('usage_invalid', `${output} already exists`, {
      cure: 'Name another file with --output, or replace it with --force. Each file can be applied on its own.',
    });
  }
  if ([options.topic, options.file, options.fromConnect, options.probes].filter(Boolean).length !== 1) {
    throw new WeirError('usage_invalid', 'Give exactly one of --topic, --file, --from-connect and --probes');
  }
  const { proposal, next } = await propose(options);
  if (output === '-') return print(proposal.toYaml().trimEnd());
  try {
    writeFileSync(output, proposal.toYaml());
  } catch (error) {
    throw new WeirError('usage_invalid', `${output} cannot be written: ${(error as Error).message}`);
  }
  for (const warning of proposal.warnings) note(`${colors.yellow('check:')} ${plain(warning)}`);
  print(`Wrote ${output}. Read it, then run: ${plain(next)}`);
}

const quoted = (word: string): string => (/^[\w./,=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

const command = (...words: string[]): string => ['weir', ...words.map(quoted)].join(' ');

async function propose(options: Options): Promise<{ proposal: Proposal; next: string }> {
  const { topic, file, each, table, cluster, fromConnect, probes = '', output } = options;
  const sample = integerArgument('--sample', options.sample, 1);
  if (file) {
    await checkReadable(file);
    const { proposal, ingestOptions } = await withLocalFile(file, (bytes) =>
      proposeForFile(bytes, { each, table, sample }),
    );
    return { proposal, next: `${command('apply', output)} && ${command('ingest', file, ...ingestOptions)}` };
  }
  const proposal = await withContext(
    ({ settings, database }) => {
      if (topic) return proposeForTopic(settings, database, { topic, table, cluster, sample });
      return fromConnect
        ? proposeForConnector(settings, database, readTextFile(fromConnect))
        : proposeForTable(database, probes);
    },
    { migrate: false },
  );
  return { proposal, next: command(probes ? 'apply' : 'preview', output) };
}
