import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BadInputError, zeros } from '@siglab/core';
import { entriesOf, type Field, sourceFilter, tracesOf } from '@siglab/datasets';
import {
  choose,
  engineOf,
  guidedSchema,
  separateByNetwork,
  shareRemainder,
  untrackedContext,
  wholeNumber,
} from '@siglab/experiments';
import { encodeNpy, encodeSegyLike } from '@siglab/formats';
import { withOutputs } from '../outputs.ts';
import { checkSource, compare } from './fit.ts';
import { modelShots, progressOf } from './modelling.ts';
import { draw, gatherPictures, middleShot } from './pictures.ts';
import { componentOf, fileIn, readRecords, type RecordOptions } from './record-files.ts';
import { type Setup, setUp } from './setup.ts';
import { readSurveyFile, type SurveyFile } from './survey-file.ts';

export interface SeparateElasticOptions extends RecordOptions {
  /** A folder that `invert` wrote, to use in place of the survey's model. */
  model?: string;
  /** `remainder` by default, or `network`. */
  method?: string;
  /** Of the network's training, on each shot. */
  steps?: number;
}

/** Above this share of unexplained energy, the model is too poor a guide. */
const poorMisfit = 0.3;

/** Writes the P and S waves of each velocity component, in the records' own format. */
export async function separateElastic(options: SeparateElasticOptions) {
  const { out = 'separated', force, monitor } = options;
  const progress = progressOf(options);
  const separate = separatorFor(options, progress);
  const file = forSeparation(readSurveyFile(options.survey), options.model);
  const { records, sampling, sources } = readRecords(file, options);
  const setup = setUp(file, options, sampling);
  const { survey } = setup;

  const files = (['p', 's'] as const).flatMap((wave) =>
    sources.map((source, component) => {
      const name = `${survey.components[component]}-${wave}${source.segy ? '.sgy' : '.npy'}`;
      return { path: join(out, name), wave, component, source };
    }),
  );
  const picture = join(out, 'separated.png');
  const outputs = [...files.map(({ path }) => path), picture];
  const inputs = [...setup.inputs, ...sources.map(({ path }) => path)];

  return withOutputs({ paths: outputs, inputs, force }, async (draftOf) => {
    const { misfit, ...known } = await knowledgeOf(setup, records, options, progress);
    if (misfit > poorMisfit) {
      monitor?.notify(
        `The model leaves ${Math.round(100 * misfit)}% of the records unexplained, so P and S ` +
          'will be mixed. Run `siglab invert` first, and give its folder as --model.',
      );
    }
    const found = { p: zeros(records.shape), s: zeros(records.shape) };
    for (const [shot, gather] of entriesOf(records).entries()) {
      if (!gather.values.some(Boolean)) continue;
      const waves = await separate(gather, { p: known.p[shot], s: known.s[shot] }, setup, shot);
      entriesOf(found.p)[shot].values.set(waves.p.values);
      entriesOf(found.s)[shot].values.set(waves.s.values);
    }
    for (const { path, wave, component, source } of files) {
      // Past the survey's duration nothing was modelled, and the traces stay zero.
      const whole = zeros(source.traces.shape);
      const parts = tracesOf(componentOf(found[wave], component));
      tracesOf(whole).forEach((trace, at) => trace.set(parts[at]));
      writeFileSync(
        draftOf(path),
        source.segy ? encodeSegyLike(source.segy, whole.values) : encodeNpy(whole),
      );
    }
    const [recorded, P, S] = [records, found.p, found.s].map(
      (it) => entriesOf(it)[middleShot(survey)],
    );
    writeFileSync(draftOf(picture), await draw(gatherPictures({ recorded, P, S }, survey)));
    return { misfit, outputs };
  });
}

function forSeparation(file: SurveyFile, folder: string | undefined): SurveyFile {
  const components = file.components.filter((name) => name !== 'pressure');
  if (components.length === 0) {
    throw new BadInputError(
      `${file.path} records only pressure, which is all P. Add vx or vz to its components.`,
    );
  }
  if (folder === undefined) return { ...file, components };
  const [vp, vs, density] = ['vp', 'vs', 'density'].map((name) =>
    fileIn(folder, name, 'Give --model a folder that `siglab invert` wrote.'),
  );
  return { ...file, components, model: { spacing: file.model.spacing, vp, vs, density } };
}

/** Each shot's modelled P and S waves, and the share of the records that they leave unexplained. */
async function knowledgeOf(
  setup: Setup,
  records: Field,
  options: SeparateElasticOptions,
  progress: ReturnType<typeof progressOf>,
) {
  const { survey, file } = setup;
  let waves = await modelShots(setup, { ...options, parts: true }, progress);
  if (file.inversion.estimateSource) waves = waves.map(sourceFilter({ survey, records }, waves[0]));
  const sums = compare(setup, records, waves[0], [...survey.shots.keys()]);
  if (!file.inversion.estimateSource) checkSource(setup, sums);
  const misfit =
    Math.max(sums.recorded - 2 * sums.product + sums.modelled, 0) / (sums.recorded || 1);
  return { p: entriesOf(waves[1]), s: entriesOf(waves[2]), misfit };
}

function separatorFor(options: SeparateElasticOptions, progress: ReturnType<typeof progressOf>) {
  const method = choose('method', options.method ?? 'remainder', ['remainder', 'network']);
  const steps = wholeNumber('--steps', options.steps ?? 1500, 1, 1e6);
  const training = { steps, batch: 1 };
  const settings = guidedSchema.parse({
    channels: [32, 64, 128, 256],
    patch: [128, 160],
    training,
  });
  return async (
    gather: Field,
    known: Record<'p' | 's', Field>,
    { survey }: Setup,
    shot: number,
  ) => {
    const shots = survey.shots.length;
    if (method === 'remainder') {
      await progress('separating shots', shot, shots);
      return shareRemainder(gather, known, survey.frequencyHz * survey.stepSeconds);
    }
    return separateByNetwork(gather, known, settings, {
      ...untrackedContext(engineOf(options)),
      progress: (task, done, total) => progress(task, shot * total + done, shots * total),
    });
  };
}
