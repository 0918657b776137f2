import type { Command } from 'commander';
import { examples } from '../../examples';

export function register(program: Command): void {
  program
    .command('init')
    .description('write a catalog file from a topic, a data file, a JDBC sink or a table')
    .option('--topic <name>', 'sample this topic, and infer its format, columns and times')
    .option('--file <path>', 'sample this CSV, JSON, Avro or Parquet file, for `weir ingest`')
    .option('--each <path>', 'with --file: the array that holds the events, such as $.records')
    .option('--table <name>', 'the table to load; with --topic, the file fits one that exists')
    .option('--cluster <name>', 'with --topic: one of the clusters in the settings')
    .option('--sample <count>', 'how many records to read', '20000')
    .option('--from-connect <file>', "translate a JDBC sink's configuration, in JSON, YAML or .properties")
    .option('--probes <table>', 'propose probes for an existing table')
    .option('-o, --output <file>', 'where to write, or - for stdout', 'weir.yaml')
    .option('--force', 'replace the file if it exists')
    .addHelpText(
      'after',
      examples(
        'weir init --topic shop.orders',
        'weir init --topic shop.orders --table sales.orders',
        'weir init --file orders.csv',
        'weir init --from-connect sink.json',
        'weir init --probes orders -o probes.yaml',
      ),
    )
    .action(async (options) => (await import('./init')).init(options));

  program
    .command('preview')
    .description("run real events through a file's mapping and the tables' constraints, then roll back")
    .argument('[file]', 'the catalog file', 'weir.yaml')
    .option('--connection <name>', 'only this connection')
    .option('--sample <count>', 'how many records to read for each connection', '1000')
    .option('--rows <count>', 'how many rows and failures to show for each table', '3')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', examples('weir preview weir.yaml', 'weir preview --connection shop --rows 20'))
    .action(async (file, options) => (await import('./preview')).preview(file, options));

  program
    .command('doctor')
    .description('check connections and rights, and give the cure for each fault; exits 1 on an error')
    .argument('[file]', 'a catalog file to check as if it were applied')
    .option('--json', 'print the findings as JSON')
    .addHelpText('after', examples('weir doctor', 'weir doctor weir.yaml'))
    .action(async (file, options) => (await import('./doctor')).doctor(file, options));
}
