import {
  engineOptions,
  flag,
  number,
  outputOptions,
  type Program,
  required,
  type Subject,
  text,
} from '../options.ts';

const format = { ...text, describe: 'segy (default) or npy' } as const;
const records = { ...text, describe: "The records' folder, if the survey names none" } as const;

const wholeSurvey = `A survey is YAML, in metres and seconds:

model: { vp: vp.npy, vs: vs.npy, density: 2200, spacing: 10 }
source: { kind: explosion, frequency: 15 }
shots: { x: { from: 50, to: 950, step: 100 }, z: 10 }
receivers: { x: { from: 0, to: 990, step: 10 }, z: 10 }
duration: 0.8`;

const onSurvey = (command: Program, folder: string) =>
  command
    .positional('survey', { ...required, describe: 'A YAML file' })
    .option('out', { ...text, describe: `The folder to write to; ${folder} by default` })
    .option('force', outputOptions.force)
    .options({
      ...engineOptions,
      backend: { ...text, describe: 'native (default), portable or cuda' },
    })
    .epilogue(wholeSurvey);

const handlers = () => import('../elastic.ts');

export const elastic: Subject = {
  commands: (program) =>
    program
      .command(
        'simulate <survey>',
        'Model the elastic waves of a seismic survey',
        (command) =>
          onSurvey(command, 'records')
            .options({ format, parts: { ...flag, describe: 'Also write the P and S waves apart' } })
            .example('$0 simulate survey.yaml', 'records/vx.sgy and vz.sgy, with pictures'),
        async (flags) => (await handlers()).simulateSurvey(flags),
      )
      .command(
        'invert <survey>',
        "Fit Vp and Vs to seismic records, from the survey's model",
        (command) =>
          onSurvey(command, 'inverted')
            .options({ records, format })
            .option('smooth', {
              ...number,
              describe: 'First blur the model, with this σ in metres',
            })
            .example('$0 invert survey.yaml --records field', 'From field/vx.sgy and vz.sgy')
            .example('$0 invert survey.yaml --smooth 100', "A test on simulate's own records"),
        async (flags) => (await handlers()).invertSurvey(flags),
      ),
  separate: (group) =>
    group.command(
      'elastic <survey>',
      'Split seismic records into P and S waves',
      (command) =>
        onSurvey(command, 'separated')
          .option('records', records)
          .option('model', {
            ...text,
            describe: "A folder from invert, in place of the survey's model",
          })
          .option('method', {
            ...text,
            describe: "remainder (default), or network: the paper's U-Net",
          })
          .option('steps', {
            ...number,
            describe: "The network's training on each shot; 1500 by default",
          })
          .example('$0 separate elastic survey.yaml --model inverted', 'After invert'),
      async (flags) => (await handlers()).separateSurvey(flags),
    ),
};
