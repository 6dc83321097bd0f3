// Each command's code is imported only when it runs, so that help and usage errors are quick.
import { BadInputError } from '@siglab/core';
import yargs from 'yargs';
import manifest from '../../package.json' with { type: 'json' };

const text = { type: 'string', requiresArg: true } as const;
const number = { type: 'number', requiresArg: true } as const;

const studyOptions = {
  profile: { ...text, describe: 'The size: quick (default), standard or paper' },
  config: { ...text, describe: 'A YAML or JSON file of settings' },
  set: { ...text, array: true, describe: 'Settings as key=value, which win over the file' },
  table: { ...text, describe: 'Use only this table' },
  backend: { ...text, describe: 'native (default), cuda, or eager: stock TensorFlow.js' },
  threads: { ...number, describe: 'All cores by default. Results do not depend on it' },
} as const;

export async function parseAndRun(words: string[]): Promise<void> {
  refuseRepeats(words);
  await yargs(withOneSettingPerFlag(words))
    .scriptName('siglab')
    .usage('Reproducible signal-separation experiments.\n\nUsage: $0 <command> [options]')
    .option('json', { type: 'boolean', describe: 'Print one JSON document' })
    .command(
      'list [study..]',
      'Show the studies, their tables and their settings',
      (command) =>
        command
          .positional('study', { type: 'string', array: true, describe: 'All by default' })
          .example('$0 list radio', 'What the radio study lets you set'),
      async (flags) => (await import('./list.ts')).listStudies(flags),
    )
    .command(
      'reproduce [study..]',
      'Fill in the tables of studies and write a report',
      (command) =>
        command
          .positional('study', { type: 'string', array: true, describe: 'All by default' })
          .options(studyOptions)
          .option('seeds', { ...number, describe: "How many seeds; the profile's by default" })
          .example('$0 reproduce', 'Every study, quickly')
          .example('$0 reproduce digits --table 3+8 --profile standard', 'One table, in earnest'),
      async (flags) => (await import('./reproduce.ts')).reproduceStudies(flags),
    )
    .command(
      'run <study>',
      'Run one trial and keep its model',
      (command) =>
        command
          .positional('study', { type: 'string', demandOption: true })
          .options(studyOptions)
          .option('table', { ...text, describe: "Start from this table's settings" })
          .option('row', { ...text, describe: "Start from this row's settings" })
          .option('seed', { ...number, describe: 'Fixes every random draw; 0 by default' })
          .example('$0 run radio --row paper --seed 7', "The paper's network")
          .example('$0 run radio --set training.steps=2000', 'Ours, trained for 2000 steps'),
      async (flags) => (await import('./run.ts')).runStudy(flags),
    )
    .command(
      'sync [id..]',
      'Send MLflow the runs that it lacks',
      (command) =>
        command
          .positional('id', { type: 'string', array: true, describe: 'Runs or campaigns; or all' })
          .example('$0 sync', 'Everything, to the server at MLFLOW_TRACKING_URI'),
      async (flags) => (await import('./sync.ts')).syncRuns(flags),
    )
    .command('separate', 'Separate the sources in a file of your own', (group) =>
      group
        .command(
          'digits <file>',
          'Split a PNG of two overlaid digits',
          (command) =>
            command
              .positional('file', { type: 'string', demandOption: true })
              .option('out', { ...text, demandOption: true, describe: 'The folder to write to' })
              .option('model', { ...text, describe: 'A model from `siglab run digits`' })
              .option('digits', { ...text, describe: 'Which two, as in 3+8; guessed by default' })
              .option('force', { type: 'boolean', describe: 'Replace existing outputs' })
              .example('$0 separate digits sum.png --digits 3+8 --out parts', 'A 3 over an 8'),
          async (flags) => (await import('./separate.ts')).separateDigitsFile(flags),
        )
        .demandCommand(1, 'Say what to separate: digits'),
    )
    .command('data', 'Find and fetch public data sets', (group) =>
      group
        .command(
          'list',
          'Show where each data set is, and check it',
          (command) => command,
          async (flags) => (await import('./data.ts')).listData(flags),
        )
        .command(
          'fetch <name>',
          'Download a data set and check its checksums',
          (command) =>
            command
              .positional('name', { type: 'string', demandOption: true })
              .option('mirror', { ...text, describe: 'The address of another copy of the files' })
              .option('force', { type: 'boolean', describe: 'Replace the files that are there' })
              .example('$0 data fetch mnist', 'Real digits for the digits study'),
          async (flags) => (await import('./data.ts')).fetchData(flags),
        )
        .demandCommand(1, 'Say what to do: list or fetch'),
    )
    .example('$0 reproduce', 'Every study, quickly, with a report')
    .example('$0 run --help', 'The options of one command')
    .epilogue('SIGLAB_HOME holds runs and reports, and SIGLAB_DATA holds data sets.')
    .demandCommand(1, 'Name a command: list, reproduce, run, separate or data')
    .parserConfiguration({ 'greedy-arrays': false, 'dot-notation': false })
    .strict()
    .recommendCommands()
    .locale('en')
    .version(manifest.version)
    .alias('help', 'h')
    .wrap(Math.min(100, process.stdout.columns || 100))
    .fail((message: string | null, error) => {
      throw message === null ? error : usageError(message);
    })
    .parseAsync();
}

/** Lets `--set a=1 b=2` take both settings, yet leave alone a study that is named after them. */
function withOneSettingPerFlag(words: string[]): string[] {
  const spread: string[] = [];
  for (const word of words) {
    if (spread.at(-2) === '--set' && /^[^-].*=/.test(word)) spread.push('--set');
    spread.push(word);
  }
  return spread;
}

function refuseRepeats(words: string[]): void {
  const flags = words.filter((word) => word.startsWith('--')).map((word) => word.split('=')[0]);
  const repeated = flags.find((flag, at) => flag !== '--set' && flags.indexOf(flag) < at);
  if (repeated) throw usageError(`${repeated} is given more than once`);
}

function usageError(message: string): BadInputError {
  const cause = message
    .replace(/^Not enough non-option.*/, 'The command needs the name of a study, file or data set')
    .replace(/(?<![.?])$/, '.');
  return new BadInputError(`${cause} Add --help to see the usage.`);
}
