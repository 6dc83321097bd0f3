// Each command's code is imported only when it runs, so that help and usage errors are quick.
import { BadInputError } from '@siglab/core';
import yargs from 'yargs';
import manifest from '../../package.json' with { type: 'json' };
import { dataCommands } from './data-commands.ts';
import { withRecordCommands } from './record-commands.ts';
import { withStudyCommands } from './study-commands.ts';
import { withTools } from './subjects/index.ts';
import { groupWords, repeatable } from './word-groups.ts';

/** Parsing it runs the command. */
export function commandLineOf(words: string[]) {
  refuseRepeats(words);
  const program = yargs(groupWords(words))
    .scriptName('siglab')
    .usage('Reproducible signal-separation experiments.\n\nUsage: $0 <command> [options]')
    .option('json', { type: 'boolean', describe: 'Print one JSON document' });
  return withTools(withRecordCommands(withStudyCommands(program)))
    .command('data', 'Find and fetch public data sets', dataCommands)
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
