import { engineOptions, flag, required, type Subject, text } from '../options.ts';

export const ships: Subject = {
  commands: (program) =>
    program.command(
      'classify <files..>',
      'Give the class of the ship in each recording',
      (command) =>
        command
          .positional('files', {
            ...required,
            array: true,
            describe: 'WAV, FLAC or folders of them',
          })
          .option('model', { ...text, demandOption: true, describe: 'From `siglab run ships`' })
          .option('skip-bad', { ...flag, describe: 'Go on past files that cannot be used' })
          .options(engineOptions)
          .example('$0 run ships --set data=labelled', 'Train on a folder for each class')
          .example('$0 classify harbour --model model.safetensors', 'Every recording in a folder'),
      async (flags) => (await import('../classify.ts')).classifyFiles(flags),
    ),
};
