import {
  engineOptions,
  flag,
  number,
  outputOptions,
  required,
  type Subject,
  text,
} from '../options.ts';

export const radio: Subject = {
  separate: (group) =>
    group.command(
      'radio <file>',
      'Split two carriers on one frequency into symbols and bits',
      (command) =>
        command
          .positional('file', { ...required, describe: 'SigMF, raw I/Q, WAV, FLAC or NPY' })
          .options(outputOptions)
          .option('modulations', { ...text, describe: 'As in QPSK,16QAM; found by default' })
          .option('sps', { ...text, describe: 'Samples a symbol, or two values; found by default' })
          .option('symbol-rate', { ...text, describe: 'Symbols a second, in place of --sps' })
          .option('carrier', {
            ...number,
            describe: 'In Hz within the recording; found by default',
          })
          .option('type', { ...text, describe: 'Of raw samples: cu8, ci16_le, cf32_le and so on' })
          .option('rate', { ...number, describe: 'The sample rate in Hz, where the file has none' })
          .option('waveforms', {
            ...flag,
            describe: 'On by default; --no-waveforms saves disk and time',
          })
          .option('model', { ...text, describe: 'Separate with a network from `siglab run radio`' })
          .options(engineOptions)
          .example('$0 separate radio link.sigmf-meta --out parts', 'Find everything')
          .example(
            '$0 separate radio rtl.iq --type cu8 --modulations QPSK,QPSK --sps 9.6 --out parts',
            'Raw I/Q',
          )
          .example(
            '$0 separate radio pass.wav --carrier 1500 --symbol-rate 1200 --out parts',
            'Audio from an SSB receiver',
          ),
      async (flags) => (await import('../separate-radio.ts')).separateRadioFile(flags),
    ),
};
