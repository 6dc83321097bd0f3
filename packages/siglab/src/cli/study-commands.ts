// The commands that list and run studies.
import {
  ablationOptions,
  campaignOptions,
  comparisonOptions,
  nestingOptions,
  tuningOptions,
} from './campaign-options.ts';
import { engineOptions, number, type Program, text } from './options.ts';

const study = { type: 'string', describe: 'A name from `siglab list`, or a .ts file' } as const;

const studyOptions = {
  profile: { ...text, describe: 'The size: quick (default), standard or paper' },
  config: { ...text, describe: 'A YAML or JSON file of settings' },
  set: { ...text, array: true, describe: 'Settings as key=value, which win over the file' },
  table: { ...text, describe: 'Use only this table' },
  ...engineOptions,
} as const;

export function withStudyCommands(program: Program): Program {
  return program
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
          .positional('study', study)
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
          .positional('study', study)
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
          .positional('study', study)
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
          .positional('study', { ...study, demandOption: true })
          .options(studyOptions)
          .option('table', { ...text, describe: "Start from this table's settings" })
          .option('row', { ...text, describe: "Start from this row's settings" })
          .option('seed', { ...number, describe: 'Fixes every random draw; 0 by default' })
          .example('$0 run radio --row paper --seed 7', "The paper's network")
          .example('$0 run radio --set training.steps=2000', 'Ours, trained for 2000 steps'),
      async (flags) => (await import('./run.ts')).runStudy(flags),
    );
}
