/** A survey file made ready for the propagator, with all that can be checked beforehand. */
import { BadInputError, zeros } from '@siglab/core';
import {
  checkModel,
  checkSurvey,
  hasSoftSide,
  type ElasticModel,
  type ElasticSurvey,
  type Field,
  rangeOf,
  resampled,
  ricker,
  type Sampling,
  stableStepSeconds,
  tracesOf,
} from '@siglab/datasets';
import type { TrialOptions } from '@siglab/experiments';
import { readNpy } from '@siglab/formats';
import { checkTimes, dispersionWarning } from './checks.ts';
import { shotsOf } from './geometry.ts';
import { modelOf } from './model-files.ts';
import type { SurveyFile } from './survey-file.ts';

/** What `simulate`, `invert` and `separate elastic` all take. */
export interface SurveyOptions extends Pick<
  TrialOptions,
  'backend' | 'threads' | 'monitor' | 'signal'
> {
  /** The YAML file. */
  survey: string;
  /** The folder to write to. */
  out?: string;
  force?: boolean;
}

export interface Setup {
  file: SurveyFile;
  model: ElasticModel;
  /** At the records' sampling. */
  survey: ElasticSurvey;
  /** The propagator's own. */
  modelling: Sampling;
  /** The files that were read. */
  inputs: string[];
}

/** `recorded` is the sampling of the records, where they are not yet to be made. */
export function setUp(file: SurveyFile, { monitor }: SurveyOptions, recorded?: Sampling): Setup {
  const { source, components, order, boundaryCells, freeSurface } = file;
  const model = modelOf(file);
  const hasLid = freeSurface || model.vs.values.includes(0);
  const { dampedBoundaries = hasLid && hasSoftSide(model) } = file;
  const [rows, columns] = model.vp.shape;
  const survey = {
    ...(recorded ?? statedSampling(file)),
    ...{ rows, columns, spacingMetres: file.model.spacing, highestVp: rangeOf(model.vp).highest },
    ...{ shots: shotsOf(file), sourceKind: source.kind, frequencyHz: source.frequency },
    ...{ components, order, boundaryCells, dampedBoundaries, freeSurface },
  };
  const modelling = modellingOf(survey, file.dt);
  checkModel(model, { ...survey, ...modelling });
  checkTimes(file, survey, modelling);
  checkSurvey(survey);
  const warning = dispersionWarning(file, model);
  if (warning) monitor?.notify(warning);
  const named = [file.path, file.model.vp, file.model.vs, file.model.density, source.wavelet];
  return { file, model, survey, modelling, inputs: named.filter((it) => typeof it === 'string') };
}

/** The same survey in another model of the same grid, with a step that is stable there. */
export function withModel(setup: Setup, model: ElasticModel): Setup {
  const survey = { ...setup.survey, highestVp: rangeOf(model.vp).highest };
  return { ...setup, model, survey, modelling: modellingOf(survey) };
}

/** By default the interval is a round one, with 20 samples or more in the peak frequency's period. */
export function statedSampling({ sampleInterval, dt, duration, source }: SurveyFile): Sampling {
  const longest = 1 / (20 * source.frequency);
  const exponent = Math.floor(Math.log10(longest));
  const round = [4, 2].map((it) => Number(`${it}e${exponent}`)).find((it) => it <= longest);
  const stepSeconds = sampleInterval ?? dt ?? round ?? Number(`1e${exponent}`);
  return { stepSeconds, steps: Math.max(1, Math.round(duration / stepSeconds)) };
}

/** By default the step divides the interval, is stable, and is a fiftieth of a period at most. */
function modellingOf(survey: ElasticSurvey, dt?: number): Sampling {
  const { highestVp, spacingMetres, order, frequencyHz, stepSeconds: interval } = survey;
  const stable = 0.95 * stableStepSeconds(highestVp, spacingMetres, order);
  const longest = Math.min(stable, 1 / (50 * frequencyHz));
  const stepSeconds = dt ?? interval / Math.ceil(interval / longest);
  return {
    stepSeconds,
    steps: 1 + Math.ceil(((survey.steps - 1) * interval) / stepSeconds - 1e-6),
  };
}

/** A wavelet's file is at the survey's stated interval, and holds one for all shots or one for each. */
export function waveletsOf({ file, survey }: Setup, at: Sampling): Field {
  const { frequency, delay, wavelet } = file.source;
  if (!wavelet) return ricker(frequency, at.stepSeconds, at.steps, delay);
  const given = readNpy(wavelet);
  const traces = given.values.length > 0 ? tracesOf(given) : [];
  const shots = survey.shots.length;
  if (![1, shots].includes(traces.length) || !given.values.every(Number.isFinite)) {
    throw new BadInputError(
      `${wavelet} is [${given.shape.join(', ')}]. Give finite values, as [samples] or [${shots} shots, samples].`,
    );
  }
  const { stepSeconds } = statedSampling(file);
  const samples = 1 + Math.ceil(((at.steps - 1) * at.stepSeconds) / stepSeconds - 1e-6);
  const padded = zeros(traces.length === 1 ? [samples] : [shots, 1, samples]);
  tracesOf(padded).forEach((trace, index) => trace.set(traces[index].subarray(0, samples)));
  return resampled(padded, stepSeconds, at);
}
