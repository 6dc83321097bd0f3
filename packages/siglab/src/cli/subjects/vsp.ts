import { number, outputOptions, required, type Subject, text } from '../options.ts';

export const vsp: Subject = {
  separate: (group) =>
    group.command(
      'vsp <file>',
      'Split a VSP into its up-going and down-going waves',
      (command) =>
        command
          .positional('file', { ...required, describe: 'SEG-Y, or NPY as traces × samples' })
          .options(outputOptions)
          .options({
            dt: { ...number, describe: 'The sample interval in seconds; an NPY needs it' },
            dz: {
              ...number,
              describe: 'Even spacing in metres, shallowest first; an NPY needs it',
            },
            method: { ...text, describe: 'improved (default), f-k or median' },
            velocities: {
              ...text,
              describe: 'Slopes as m/s, as in 1800,2600; measured by default',
            },
            angles: { ...text, describe: 'Or as degrees in pixels, from the depth axis: 60,70' },
            'depth-byte': { ...number, describe: "Where a trace's depth is; 41 by default" },
            'shot-byte': { ...number, describe: "Where its shot's number is" },
            'component-byte': { ...number, describe: 'Where its component is' },
            components: { ...number, describe: 'How many take turns at each level' },
            unit: { ...text, describe: "metres or feet; the file's by default" },
          })
          .example('$0 separate vsp well.sgy --out fields', 'Geometry from the headers')
          .example(
            '$0 separate vsp well.sgy --depth-byte 37 --unit feet --out fields',
            'Depths in the offset field',
          )
          .example('$0 separate vsp gather.npy --dt 0.001 --dz 5 --out fields', 'A NumPy array'),
      async (flags) => (await import('../separate-vsp.ts')).separateVspFile(flags),
    ),
};
