// Each command's code is imported only when it runs, so that help and usage errors are quick.
import { BadInputError } from '@siglab/core';
import yargs from 'yargs';
import manifest from '../../package.json' with { type: 'json' };
import {
  ablationOptions,
  campaignOptions,
  comparisonOptions,
  nestingOptions,
  tuningOptions,
} from './campaign-options.ts';
import { engineOptions, number, text } from './options.ts';
import { withRecordCommands } from './record-commands.ts';
import { withTools } from './subjects/index.ts';
import { groupWords, repeatable } from './word-groups.ts';

const studyOptions = {
  profile: { ...text, describe: 'The size: quick (default), standard or paper' },
  config: { ...text, describe: 'A YAML or JSON file of settings' },
  set: { ...text, array: true, describe: 'Settings as key=value, which win over the file' },
  table: { ...text, describe: 'Use only this table' },
  ...engineOptions,
} as const;

/** Parsing it runs the command. */
export function commandLineOf(words: string[]) {
  refuseRepeats(words);
  const program = yargs(groupWords(words))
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
          .options(campaignOptions)
          .option('also', {
            ...text,
            array: true,
            describe: "A table besides the profile's; may be repeated",
          })
          .example('$0 reproduce', 'Every study, quickly')
          .example('$0 reproduce digits --table 3+8 --profile standard', 'One table, in earnest'),
      async (flags) => (await import('./campaign.ts')).runCampaignCommand('reproduce', flags),
    )
    .command(
      'ablate [study]',
      'Compare variants of a method over paired seeds and folds',
      (command) =>
        command
          .positional('study', { type: 'string' })
          .options({ ...studyOptions, ...campaignOptions, ...ablationOptions })
          .options({ ...comparisonOptions, ...tuningOptions, ...nestingOptions })
          .example('$0 ablate radio --seeds 5', "The study's own table")
          .example('$0 ablate radio --variant wide network.channels=64', 'One named change')
          .example('$0 ablate radio --factor loss=split,complex network.units=1,2', 'All four'),
      async (flags) => (await import('./campaign.ts')).runCampaignCommand('ablate', flags),
    )
    .command(
      'sweep [study]',
      'Search for better settings, and test the winner',
      (command) =>
        command
          .positional('study', { type: 'string' })
          .options({ ...studyOptions, ...campaignOptions, ...tuningOptions, ...comparisonOptions })
          .describe('folds', 'Score each point on this many folds')
          .example('$0 sweep radio --over network.units=1,2,3', 'A grid')
          .example('$0 sweep radio --over training.learningRate=1e-4..0.1:log --halving', 'TPE'),
      async (flags) => (await import('./campaign.ts')).runCampaignCommand('sweep', flags),
    )
    .command(
      'cv [study]',
      'Cross-validate a method, on five folds by default',
      (command) =>
        command
          .positional('study', { type: 'string' })
          .options({ ...studyOptions, ...campaignOptions, ...comparisonOptions })
          .options({ ...tuningOptions, ...nestingOptions })
          .example('$0 cv digits --row nmf --row paper', 'Two rows on the same folds')
          .example('$0 cv digits --row nmf --over nmf.rank=10,30,90', 'Nested: tuned in each fold'),
      async (flags) => (await import('./campaign.ts')).runCampaignCommand('cv', flags),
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
    );
  return withTools(withRecordCommands(program))
    .command(
      'sync [id..]',
      'Send MLflow the runs that it lacks',
      (command) =>
        command
          .positional('id', { type: 'string', array: true, describe: 'Runs or campaigns; or all' })
          .example('$0 sync', 'Everything, to the server at MLFLOW_TRACKING_URI'),
      async (flags) => (await import('./sync.ts')).syncRuns(flags),
    )
    .command('data', 'Find and fetch public data sets', (group) =>
      group
        .command(
          'list',
          'Show where each data set is, and check it',
          (command) => command.example('$0 data list', 'What is here, and what can be fetched'),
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
        .example('$0 data fetch mnist', 'Real digits for the digits study')
        .demandCommand(1, 'Say what to do: list or fetch'),
    )
    .example('$0 reproduce', 'Every study, quickly, with a report')
    .example('$0 run --help', 'The options of one command')
    .epilogue('SIGLAB_HOME holds runs and reports, and SIGLAB_DATA holds data sets.')
    .demandCommand(1, 'Name a command, such as list, reproduce, run or separate')
    .parserConfiguration({ 'greedy-arrays': false, 'dot-notation': false })
    .strict()
    .recommendCommands()
    .locale('en')
    .version(manifest.version)
    .alias('help', 'h')
    .wrap(Math.min(100, process.stdout.columns || 100))
    .fail((message: string | null, error) => {
      throw message === null ? error : usageError(message);
    });
}

function refuseRepeats(words: string[]): void {
  const flags = words.filter((word) => word.startsWith('--')).map((word) => word.split('=')[0]);
  const repeated = flags.find((flag, at) => !repeatable.includes(flag) && flags.indexOf(flag) < at);
  if (repeated) throw usageError(`${repeated} is given more than once`);
}

function usageError(message: string): BadInputError {
  const cause = message
    .replace(/^Not enough non-option.*/, 'The command needs the name of a study, file or data set')
    .replace(/(?<![.?])$/, '.');
  return new BadInputError(`${cause} Add --help to see the usage.`);
}
