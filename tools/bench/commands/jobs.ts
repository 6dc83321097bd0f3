/** `separate radio` and `runs` have benchmarks of their own. */
import { join } from 'node:path';
import { z } from 'zod';
import * as samples from '../../docs/commands/samples.ts';
import { setFlags, tinySettingsBeside } from '../../docs/commands/shrink.ts';

interface Place {
  /** How many times the small job's work to ask for. */
  size: number;
  folder: string;
  /** Runs a command whose result the job starts from. */
  siglab(words: string[]): string;
}

/** Prepares its input, and gives the command to time. */
export type Job = (place: Place) => string[];

/** These take no input. */
export const plainJobs: Record<string, Job> = {
  help: () => ['--help'],
  list: () => ['list'],
  'data-list': () => ['data', 'list'],
};

/** The command ends in a file of `usual` times the sample's size. */
const onFile =
  (command: string, name: string, make: (path: string, size: number) => void, usual = 1): Job =>
  ({ size, folder }) => {
    make(join(folder, name), usual * size);
    return [...command.split(' '), name];
  };

const onSurvey = (command: string, first?: string): Job => {
  const job = onFile(command, 'survey.yaml', samples.survey, 2);
  return (place) => {
    const words = job(place);
    if (first) place.siglab([first, 'survey.yaml']);
    return words;
  };
};

/** Trials are tiny, so that what is timed is the command's own work. `train` times the networks. */
const onStudy = (command: string, study: string, flags = '') => [
  ...`${command} ${study} ${flags}`.trim().split(' '),
  ...setFlags(tinySettingsBeside(study, flags)),
];

const withModel =
  (study: string, job: Job): Job =>
  (place) => {
    const printed = place.siglab(onStudy('run', study, '--json'));
    const { model } = z.object({ model: z.string() }).parse(JSON.parse(printed));
    return [...job(place), '--model', model];
  };

const times = (count: number, { size }: Place) => Math.round(count * size);

const reproduce = (place: Place) =>
  onStudy('reproduce', 'radio', `--table separation --seeds ${times(1, place)} --save saved.json`);

const afterReproduce =
  (command: string): Job =>
  (place) => {
    place.siglab(reproduce(place));
    return command.split(' ');
  };

export const sizedJobs: Record<string, Job> = {
  'inspect-wav': onFile('inspect', 'ship.wav', samples.recording, 12),
  'inspect-segy': onFile('inspect', 'well.sgy', samples.vspSegy, 10),
  'inspect-sigmf': onFile('inspect', 'link.sigmf-meta', samples.sigmfCapture, 4),
  demon: onFile('demon', 'ship.wav', samples.recording, 6),
  classify: withModel('ships', onFile('classify', 'harbour', samples.labelledRecordings)),
  'separate-vsp': onFile('separate vsp --out fields', 'well.sgy', samples.vspSegy, 10),
  'separate-digits': withModel(
    'digits',
    onFile('separate digits --out parts', 'sum.png', samples.overlay, 4),
  ),
  simulate: onSurvey('simulate'),
  invert: onSurvey('invert --smooth 50', 'simulate'),
  'separate-elastic': onSurvey('separate elastic', 'simulate'),
  run: (place) => onStudy('run', 'radio', `--set training.steps=${times(300, place)}`),
  reproduce,
  ablate: (place) =>
    onStudy('ablate', 'radio', `--variant other training.clipNorm=2 --seeds ${times(2, place)}`),
  sweep: (place) =>
    onStudy('sweep', 'radio', `--over training.learningRate=1e-4..0.1 --points ${times(4, place)}`),
  cv: (place) => onStudy('cv', 'radio', `--row improved --folds ${times(2, place)}`),
  report: afterReproduce('report --out paper'),
  verify: afterReproduce('verify saved.json'),
  gate: afterReproduce('gate saved.json --current saved.json'),
};
