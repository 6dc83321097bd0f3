import { flag, type Program, required, text } from './options.ts';

export function dataCommands(group: Program) {
  return group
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
          .positional('name', { ...required, describe: 'As `siglab data list` gives it' })
          .option('mirror', { ...text, describe: 'The address of another copy of the files' })
          .option('force', { ...flag, describe: 'Replace the files that are there' })
          .example('$0 data fetch mnist', 'Real digits for the digits study'),
      async (flags) => (await import('./data.ts')).fetchData(flags),
    )
    .example('$0 data fetch mnist', 'Real digits for the digits study')
    .demandCommand(1, 'Say what to do: list or fetch');
}
