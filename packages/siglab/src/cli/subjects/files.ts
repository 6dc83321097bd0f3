import { number, required, type Subject, text } from '../options.ts';

export const files: Subject = {
  commands: (program) =>
    program.command(
      'inspect <file>',
      'Show what a signal file holds',
      (command) =>
        command
          .positional('file', {
            ...required,
            describe: 'WAV, FLAC, SigMF, SEG-Y, NPY, raw or more',
          })
          .option('type', { ...text, describe: 'Of raw samples: cu8, ci16_le, cf32_le and so on' })
          .option('rate', { ...number, describe: 'The sample rate in Hz, where the file has none' })
          .option('shape', { ...text, describe: 'Of a raw float32 array, the fastest axis last' })
          .example('$0 inspect shots.sgy', 'Traces, levels and the range of each header field')
          .example('$0 inspect capture.iq --type cu8 --rate 2.4e6', 'Raw I/Q from an RTL-SDR')
          .example('$0 inspect vp.bin --shape 1701x351', '1701 columns of 351 depths'),
      async (flags) => (await import('../inspect.ts')).inspectFile(flags),
    ),
};
