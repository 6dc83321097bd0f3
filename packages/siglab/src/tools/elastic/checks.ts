/** Refusals and warnings about a survey, with its own numbers, before any time is spent. */
import { BadInputError, toFigures } from '@siglab/core';
import { type ElasticModel, type ElasticSurvey, rangeOf, type Sampling } from '@siglab/datasets';
import type { SurveyFile } from './survey-file.ts';

/** Cells in the slowest wave's length at the peak frequency, for errors of a few per cent. */
const wantedCells = { 2: 16, 4: 8, 6: 7, 8: 6 };
const leastCells = 2;
const most = { samples: 500e6, steps: 1e6 };

export const shown = (value: number) => toFigures(value, 3);

export function checkTimes(
  { path, source }: SurveyFile,
  survey: ElasticSurvey,
  modelling: Sampling,
) {
  const { shots, components, steps, stepSeconds, frequencyHz } = survey;
  const duration = shown(steps * stepSeconds);
  const longestInterval = 1 / (4 * frequencyHz);
  if (stepSeconds > longestInterval) {
    throw new BadInputError(
      `${path}: samples ${stepSeconds} s apart cannot hold a ${frequencyHz} Hz wavelet (limit ` +
        `${shown(longestInterval)} s). Check that sampleInterval is in seconds, or lower source.frequency.`,
    );
  }
  const delay = source.delay ?? 1.5 / frequencyHz;
  if (!source.wavelet && delay >= duration) {
    throw new BadInputError(
      `${path}: the wavelet peaks at ${shown(delay)} s, and the records end at ${duration} s. ` +
        'Give a longer duration, or a shorter source.delay.',
    );
  }
  const longest = Math.max(steps, modelling.steps);
  const samples = shots.length * components.length * shots[0].receivers.length * steps;
  if (longest > most.steps || samples > most.samples) {
    throw new BadInputError(
      `${path}: ${duration} s takes ${longest} steps (limit ${most.steps}) and ${samples} samples ` +
        `(limit ${most.samples}). Check that duration is in seconds and model.spacing in metres, or split the shots.`,
    );
  }
}

/** Throws where the slowest wave cannot be put on the grid at all. */
export function dispersionWarning(file: SurveyFile, { vp, vs }: ElasticModel): string | undefined {
  const { order, source, model } = file;
  const slowest = Math.min(rangeOf(vp).lowest, rangeOf(vs).lowest);
  const cells = slowest / source.frequency / model.spacing;
  const wanted = wantedCells[order];
  if (cells >= wanted || file.allowDispersion) return undefined;
  const message =
    `The slowest wave, at ${shown(slowest)} m/s, has ${shown(cells)} cells a wavelength at ` +
    `${source.frequency} Hz on a ${model.spacing} m grid, and order ${order} needs ${wanted}. ` +
    `Use ${shown(slowest / wanted / model.spacing)} Hz or ${shown(slowest / wanted / source.frequency)} m, ` +
    'or accept smeared waves with "allowDispersion: true".';
  if (cells < leastCells) throw new BadInputError(message);
  return message;
}
