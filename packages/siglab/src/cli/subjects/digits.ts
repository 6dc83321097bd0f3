import { outputOptions, required, type Subject, text } from '../options.ts';

export const digits: Subject = {
  separate: (group) =>
    group.command(
      'digits <file>',
      'Split a PNG of two overlaid digits',
      (command) =>
        command
          .positional('file', { ...required, describe: 'A PNG of any size' })
          .options(outputOptions)
          .option('model', { ...text, describe: 'A model from `siglab run digits`' })
          .option('digits', { ...text, describe: 'Which two, as in 3+8; guessed by default' })
          .example('$0 separate digits sum.png --digits 3+8 --out parts', 'A 3 over an 8'),
      async (flags) => (await import('../separate-digits.ts')).separateDigitsFile(flags),
    ),
};
