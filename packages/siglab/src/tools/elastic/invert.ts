import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BadInputError, digestOf, sha256 } from '@siglab/core';
import {
  entriesOf,
  type Field,
  inversionSchema,
  type Iteration,
  mapped,
  type Observations,
  resampled,
  samplingAt,
} from '@siglab/datasets';
import { defineStudy, runTrial, trackedInversion, type TrialOptions } from '@siglab/experiments';
import { encodeNpy } from '@siglab/formats';
import { z } from 'zod';
import { withOutputs } from '../outputs.ts';
import { encodeGrid, smoothed } from './model-files.ts';
import { checkSource, compare, modelShots, progressOf } from './modelling.ts';
import { draw, gatherPictures, middleShot, modelPictures } from './pictures.ts';
import { extensionOf, readRecords, type RecordOptions } from './record-files.ts';
import { type Setup, setUp, statedSampling, waveletsOf, withModel } from './setup.ts';
import { readSurveyFile } from './survey-file.ts';

export interface InvertOptions extends RecordOptions, Pick<TrialOptions, 'store'> {
  /** Of the models that are written: `segy` by default, or `npy`. */
  format?: string;
  /** Starts from a Gaussian blur of the survey's model, with this σ in metres. */
  smooth?: number;
}

const mostSamples = 1e9;
const properties = ['vp', 'vs', 'density'] as const;

/** Fits Vp and Vs to the records, in a tracked run. If that is cut short, the next call goes on. */
export async function invert(options: InvertOptions) {
  const { out = 'inverted', force } = options;
  const extension = extensionOf(options.format);
  const file = readSurveyFile(options.survey);
  const { records, sampling, sources } = readRecords(file, options);
  const setup = withStart(setUp(file, options, sampling), options.smooth ?? 0);
  const { survey } = setup;
  const { estimateSource } = file.inversion;
  checkSize(setup, records);

  const models = properties.map((name) => ({ name, path: join(out, name + extension) }));
  const [modelPng, fitPng, waveletsNpy] = ['model.png', 'fit.png', 'wavelets.npy'].map((name) =>
    join(out, name),
  );
  const outputs = [...models.map(({ path }) => path), modelPng, fitPng];
  if (estimateSource) outputs.push(waveletsNpy);
  const inputs = [...setup.inputs, ...sources.map(({ path }) => path)];

  return withOutputs({ paths: outputs, inputs, force }, async (draftOf) => {
    const shot = middleShot(survey);
    const oneShot = async (of: Setup) =>
      (await modelShots(of, options, progressOf({ ...options, monitor: undefined }), [shot]))[0];
    if (!estimateSource) checkSource(setup, compare(setup, records, await oneShot(setup), [shot]));

    const observations = { survey, records, wavelets: waveletsOf(setup, survey) };
    const { runId, last } = await trackedRun(setup, observations, options);
    for (const { name, path } of models) {
      writeFileSync(draftOf(path), encodeGrid(path, last.model[name], survey.spacingMetres));
    }
    const both = { start: setup.model, inverted: last.model };
    writeFileSync(
      draftOf(modelPng),
      await draw(modelPictures('The inversion', both, ['vp', 'vs'], survey)),
    );

    let fitted = withModel(setup, last.model);
    if (estimateSource) {
      const stated = samplingAt(statedSampling(file).stepSeconds, survey);
      const { values } = resampled(last.wavelets, survey.stepSeconds, stated);
      const wavelet = draftOf(waveletsNpy);
      writeFileSync(wavelet, encodeNpy({ shape: [survey.shots.length, stated.steps], values }));
      fitted = { ...fitted, file: { ...file, source: { ...file.source, wavelet } } };
    }
    const [recorded, [modelled]] = [entriesOf(records)[shot], entriesOf(await oneShot(fitted))];
    const left = mapped(recorded, (value, at) => value - modelled.values[at]);
    writeFileSync(
      draftOf(fitPng),
      await draw(gatherPictures({ recorded, modelled, left }, survey)),
    );
    return { runId, misfit: last.misfit, outputs };
  });
}

/** A band holds all the records at its own step. */
function checkSize({ file, survey, modelling }: Setup, records: Field): void {
  const samples = (records.values.length / survey.steps) * modelling.steps;
  if (samples <= mostSamples) return;
  throw new BadInputError(
    `${file.path}: at the modelling step the records have ${samples} samples (limit ${mostSamples}). ` +
      'Invert fewer shots or receivers, or a shorter duration.',
  );
}

function withStart(setup: Setup, smoothMetres: number): Setup {
  const { rows, columns, spacingMetres } = setup.survey;
  const widest = Math.max(rows, columns) * spacingMetres;
  if (smoothMetres >= 0 && smoothMetres <= widest) {
    return withModel(setup, smoothed(setup.model, smoothMetres / spacingMetres));
  }
  throw new BadInputError(
    `--smooth is ${smoothMetres}. Give metres, from 0 to the model's ${widest}.`,
  );
}

/** A study of one trial, whose identity is all that the inversion is given. */
async function trackedRun(
  { file, model: start }: Setup,
  observations: Observations,
  options: InvertOptions,
) {
  const { survey, records, wavelets } = observations;
  const arrays = [records, wavelets, start.vp, start.vs, start.density].map(({ values }) => values);
  let last: Iteration | undefined;
  const study = defineStudy({
    name: 'invert',
    title: "Inversion of a user's records",
    config: z.object({ inversion: inversionSchema.prefault({}) }),
    profiles: { quick: { seeds: 1 }, standard: { seeds: 1 }, paper: { seeds: 1 } },
    metrics: { misfit: { label: 'unexplained share', better: 'lower' } },
    data: () => ({ name: 'seismic records', digest: sha256(digestOf(survey), ...arrays) }),
    async trial({ inversion: settings }, context) {
      const memoryBytes = 1e9 * file.memoryGb;
      last = await trackedInversion({ observations, start, settings, memoryBytes }, context);
      for (const name of ['vp', 'vs'] as const) context.saveArray(name, last.model[name]);
      return { misfit: last.misfit };
    },
    tables: {},
  });
  const { backend, threads, store, monitor, signal } = options;
  const settings = { inversion: file.inversion };
  const run = await runTrial(study, { backend, threads, store, monitor, signal, settings });
  if (last && run.outcome?.status === 'finished') return { runId: run.id, last };
  throw new Error(`The inversion failed. ${run.outcome?.error}`);
}
