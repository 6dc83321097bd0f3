/** `invert` as a study, so that its runs resume, and can be drawn and verified like any other. */
import { BadInputError, digestOf, sha256 } from '@siglab/core';
import {
  blurred,
  type ElasticModel,
  type Field,
  inversionSchema,
  type Iteration,
  mapped,
} from '@siglab/datasets';
import { defineStudy, trackedInversion } from '@siglab/experiments';
import { z } from 'zod';
import { readRecords, type RecordOptions } from './record-files.ts';
import { type Setup, setUp, waveletsOf, withModel } from './setup.ts';
import { readSurveyFile } from './survey-file.ts';

const mostSamples = 1e9;

/** All that an inversion starts from, with its digest. */
export function readInversion(options: RecordOptions & { smooth?: number }) {
  const file = readSurveyFile(options.survey);
  const { records, sampling, sources } = readRecords(file, options);
  const setup = withStart(setUp(file, options, sampling), options.smooth ?? 0);
  checkSize(setup, records);
  const { survey, model } = setup;
  const wavelets = waveletsOf(setup, survey);
  const arrays = [records, wavelets, model.vp, model.vs, model.density].map(({ values }) => values);
  return {
    name: 'seismic records',
    digest: sha256(digestOf(survey), ...arrays),
    setup,
    observations: { survey, records, wavelets },
    inputs: [...setup.inputs, ...sources.map(({ path }) => path)],
  };
}

const config = z.object({
  survey: z.string().optional(),
  records: z.string().optional(),
  smooth: z.number().default(0),
  inversion: inversionSchema.prefault({}),
});

function readAgain({ survey, records, smooth }: z.infer<typeof config>) {
  if (survey) return readInversion({ survey, records, smooth });
  throw new BadInputError('This inversion names no survey. Run `siglab invert SURVEY`.');
}

/** By default it reads the files that its config names. `finished` is given the last iteration. */
export function inversionStudy(data = readAgain, finished?: (last: Iteration) => void) {
  return defineStudy({
    name: 'invert',
    title: "Inversion of a user's records",
    config,
    profiles: { quick: { seeds: 1 }, standard: { seeds: 1 }, paper: { seeds: 1 } },
    metrics: { misfit: { label: 'unexplained share', better: 'lower' } },
    data,
    async trial({ inversion: settings }, context, { setup, observations }) {
      const job = {
        observations,
        start: setup.model,
        settings,
        memoryBytes: 1e9 * setup.file.memoryGb,
      };
      const last = await trackedInversion(job, context);
      for (const name of ['vp', 'vs'] as const) context.saveArray(name, last.model[name]);
      finished?.(last);
      return { misfit: last.misfit };
    },
    tables: {
      fit: {
        title: 'The fit',
        rows: { inverted: { settings: {} } },
        figures: [
          {
            kind: 'curves',
            title: 'The misfit, band after band',
            history: 'misfit',
            label: 'misfit',
            x: 'iteration',
            logY: true,
          },
        ],
      },
    },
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

/** Blurs the rock alone, so that the sea floor stays sharp. */
function smoothed(model: ElasticModel, sigmaCells: number): ElasticModel {
  if (sigmaCells === 0) return model;
  const isRock = mapped(model.vs, (vs) => Number(vs > 0));
  const share = blurred(isRock, sigmaCells).values;
  const smooth = (field: Field) => {
    const rock = mapped(field, (value, at) => value * isRock.values[at]);
    const sum = blurred(rock, sigmaCells).values;
    return mapped(field, (value, at) => (isRock.values[at] ? sum[at] / share[at] : value));
  };
  return { vp: smooth(model.vp), vs: smooth(model.vs), density: smooth(model.density) };
}
