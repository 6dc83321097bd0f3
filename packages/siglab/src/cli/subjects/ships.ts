import { engineOptions, flag, outputOptions, required, type Subject, text } from '../options.ts';

export const ships: Subject = {
  commands: (program) =>
    program
      .command(
        'demon <file>',
        "Find a propeller's shaft rate and blade count, and draw the DEMON picture",
        (command) =>
          command
            .positional('file', { ...required, describe: 'WAV or FLAC, from 2 s to hours' })
            .option('out', {
              ...text,
              describe: 'A PNG file or a folder; in SIGLAB_HOME by default',
            })
            .option('force', outputOptions.force)
            .example('$0 demon ferry.wav --out ferry.png', 'The rate, the blades and the picture')
            .example('$0 demon night.flac --json', 'For a script: null where none is found'),
        async (flags) => (await import('../demon.ts')).demonFile(flags),
      )
      .command(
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
            .example(
              '$0 classify harbour --model model.safetensors',
              'Every recording in a folder',
            ),
        async (flags) => (await import('../classify.ts')).classifyFiles(flags),
      ),
};
