import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { entriesOf, type Iteration, mapped, resampled, samplingAt } from '@siglab/datasets';
import { runTrial, type TrialOptions } from '@siglab/experiments';
import { encodeNpy } from '@siglab/formats';
import { withOutputs } from '../outputs.ts';
import { checkSource, compare } from './fit.ts';
import { inversionStudy, readInversion } from './inversion-study.ts';
import { encodeGrid, properties } from './model-files.ts';
import { modelShots, progressOf } from './modelling.ts';
import { draw, gatherPictures, middleShot, modelPictures } from './pictures.ts';
import { extensionOf, type RecordOptions, recordsIn } from './record-files.ts';
import { type Setup, statedSampling, withModel } from './setup.ts';

export interface InvertOptions extends RecordOptions, Pick<TrialOptions, 'store'> {
  /** Of the models that are written: `segy` by default, or `npy`. */
  format?: string;
  /** Starts from a Gaussian blur of the survey's model, with this σ in metres. */
  smooth?: number;
}

/** Fits Vp and Vs to the records, in a tracked run. If that is cut short, the next call goes on. */
export async function invert(options: InvertOptions) {
  const { out = 'inverted', force } = options;
  const extension = extensionOf(options.format);
  const given = readInversion(options);
  const { setup, inputs } = given;
  const { file } = setup;
  const { survey, records } = given.observations;
  const { estimateSource } = file.inversion;

  const models = properties.map((name) => ({ name, path: join(out, name + extension) }));
  const [modelPng, fitPng, waveletsNpy] = ['model.png', 'fit.png', 'wavelets.npy'].map((name) =>
    join(out, name),
  );
  const outputs = [...models.map(({ path }) => path), modelPng, fitPng];
  if (estimateSource) outputs.push(waveletsNpy);

  return withOutputs({ paths: outputs, inputs, force }, async (draftOf) => {
    const shot = middleShot(survey);
    const oneShot = async (of: Setup) =>
      (await modelShots(of, options, progressOf({ ...options, monitor: undefined }), [shot]))[0];
    if (!estimateSource) checkSource(setup, compare(setup, records, await oneShot(setup), [shot]));

    const { runId, last } = await trackedRun(given, options);
    for (const { name, path } of models) {
      writeFileSync(draftOf(path), encodeGrid(path, name, last.model[name], survey.spacingMetres));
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

async function trackedRun(given: ReturnType<typeof readInversion>, options: InvertOptions) {
  const { backend, threads, store, monitor, signal, smooth = 0 } = options;
  const { file } = given.setup;
  const records = recordsIn(file, options);
  // The paths are whole, so that `verify` finds the files from any folder.
  const settings = {
    survey: resolve(file.path),
    ...(typeof records === 'string' && { records: resolve(records) }),
    smooth,
    inversion: file.inversion,
  };
  let last: Iteration | undefined;
  const study = inversionStudy(
    () => given,
    (iteration) => (last = iteration),
  );
  const run = await runTrial(study, { backend, threads, store, monitor, signal, settings });
  if (last && run.outcome?.status === 'finished') return { runId: run.id, last };
  throw new Error(`The inversion failed. ${run.outcome?.error}`);
}
