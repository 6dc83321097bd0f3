import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf } from '@siglab/datasets';
import { checkSegySampling } from '@siglab/formats';
import { withOutputs } from '../outputs.ts';
import { modelShots, progressOf } from './modelling.ts';
import { draw, gatherPictures, middleShot, modelPictures } from './pictures.ts';
import { componentOf, encodeRecords, extensionOf } from './record-files.ts';
import { setUp, type SurveyOptions } from './setup.ts';
import { readSurveyFile } from './survey-file.ts';

export interface SimulateOptions extends SurveyOptions {
  /** `segy` by default, or `npy`, which is shots × receivers × samples. */
  format?: string;
  /** Also writes each component's P and S waves. */
  parts?: boolean;
}

/** Writes a file of records for each component, and pictures of them and of the model. */
export async function simulate(options: SimulateOptions) {
  const { out = 'records', format, parts, force } = options;
  const extension = extensionOf(format);
  const setup = setUp(readSurveyFile(options.survey), options);
  const { survey, model, inputs } = setup;
  if (extension === '.sgy') checkSegySampling(survey.steps, survey.stepSeconds);

  const files = (parts ? ['', '-p', '-s'] : ['']).flatMap((suffix, wave) =>
    survey.components.map((name, component) => {
      return { path: join(out, name + suffix + extension), name, wave, component };
    }),
  );
  const [recordsPng, modelPng] = [join(out, 'records.png'), join(out, 'model.png')];
  const outputs = [...files.map(({ path }) => path), recordsPng, modelPng];
  await withOutputs({ paths: outputs, inputs, force }, async (draftOf) => {
    const waves = await modelShots(setup, options, progressOf(options));
    for (const { path, name, wave, component } of files) {
      const traces = componentOf(waves[wave], component);
      writeFileSync(draftOf(path), encodeRecords(path, traces, name, survey));
    }
    const [whole, p, s] = waves.map((records) => entriesOf(records)[middleShot(survey)]);
    const gathers = gatherPictures({ whole, ...(parts && { P: p, S: s }) }, survey);
    writeFileSync(draftOf(recordsPng), await draw(gathers));
    const sections = modelPictures('The model', { model }, ['vp', 'vs', 'density'], survey);
    writeFileSync(draftOf(modelPng), await draw(sections));
  });
  return {
    outputs,
    shots: survey.shots.length,
    receivers: survey.shots[0].receivers.length,
    samples: survey.steps,
    sampleInterval: survey.stepSeconds,
    dt: setup.modelling.stepSeconds,
  };
}
