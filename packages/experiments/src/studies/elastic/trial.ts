import {
  blurred,
  type EarthData,
  type ElasticModel,
  type ElasticPropagator,
  elasticPropagator,
  type ElasticSurvey,
  entriesOf,
  type Field,
  mapped,
  meanSquareOf,
  resampled,
  samplingAt,
  withNoise,
} from '@siglab/datasets';
import { meanOf } from '@siglab/dsp';
import { snrDb } from '@siglab/losses';
import { z } from 'zod';
import { checkGuidedMemory } from '../../knowledge/index.ts';
import type { TrialContext } from '../../study.ts';
import { decodeStored, encodeStored } from '../../training/stored.ts';
import type { ElasticConfig } from './config.ts';
import { saveGathers, saveModels } from './figures.ts';
import { separateByNetwork, shareRemainder, type Waves } from './separation.ts';
import { inversionSurvey, waveletOf, wellSurvey } from './surveys.ts';
import { propagatorEngine, trackedInversion } from './tracked-inversion.ts';

/** The gather is separated and scored at this interval, which holds all of the wavelet's band. */
const gatherSeconds = 4e-3;
const noiseHz = 100;
/** The inversion's own boundaries. The observed records have the propagator's 20 cells. */
const inversionBoundaryCells = 10;

export async function elasticTrial(
  config: ElasticConfig,
  context: TrialContext,
  { truth }: EarthData,
) {
  if (config.separator === 'network') {
    const { steps } = samplingAt(gatherSeconds, wellSurvey(config));
    checkGuidedMemory([config.window.cells, steps], 2, config.guided);
  }
  const blur = (field: Field) => blurred(field, config.blurCells);
  const density = config.knownDensity ? truth.density : blur(truth.density);
  const start = { vp: blur(truth.vp), vs: blur(truth.vs), density };
  const model =
    config.model === 'inverted'
      ? await inverted(truth, start, config, context)
      : { blurred: start, true: truth }[config.model];
  saveModels(context, config, truth, model);
  const scores = modelScores(model, truth);
  if (config.separator === 'none') return scores;
  return { ...scores, ...(await separationScores(model, truth, config, context)) };
}

/** The truth makes the records and scores each iteration. The inversion itself never sees it. */
async function inverted(
  truth: ElasticModel,
  start: ElasticModel,
  config: ElasticConfig,
  context: TrialContext,
): Promise<ElasticModel> {
  const { separator: _separator, guided: _guided, ...inputs } = config;
  const kind = 'velocity model';
  const sharing = { name: 'inversion', inputs, perSeed: config.snrDb !== null };
  const bytes = await context.shared(sharing, async (inner) => {
    const survey = inversionSurvey(config);
    const wavelets = waveletOf(survey);
    const clean = propagate(survey, inner, (it) => it.record(truth, wavelets));
    const observations = {
      survey: { ...survey, boundaryCells: inversionBoundaryCells },
      wavelets,
      records: asRecorded(clean, survey.stepSeconds, config, inner),
    };
    const { model } = await trackedInversion(
      {
        observations,
        start,
        settings: config.inversion,
        watch: (it) => modelScores(it.model, truth),
      },
      inner,
    );
    return encodeStored(kind, {}, { model: { vp: model.vp, vs: model.vs } });
  });
  const stored = decodeStored(kind, z.object({}), bytes, 'The inverted model').group('model');
  const read = (name: 'vp' | 'vs') => mapped(start[name], (_, at) => stored[name].values[at]);
  return { ...start, vp: read('vp'), vs: read('vs') };
}

/** Table 2's measures. Its SNR is the truth's variance over the MSE. */
function modelScores(model: ElasticModel, truth: ElasticModel) {
  const [vp, vs] = (['vp', 'vs'] as const).map((name) => {
    const { values } = truth[name];
    const mean = meanOf(values);
    const centred = (field: Field) => field.values.map((value) => value - mean);
    return {
      mse: meanSquareOf(model[name].values.map((value, at) => value - values[at])),
      snrDb: snrDb(centred(model[name]), centred(truth[name])),
    };
  });
  return { vpMse: vp.mse, vpSnrDb: vp.snrDb, vsMse: vs.mse, vsSnrDb: vs.snrDb };
}

async function separationScores(
  model: ElasticModel,
  truth: ElasticModel,
  config: ElasticConfig,
  context: TrialContext,
) {
  const survey = wellSurvey(config);
  const sampling = samplingAt(gatherSeconds, survey);
  const gatherOf = (records: Field) =>
    resampled(entriesOf(records)[0], survey.stepSeconds, sampling);
  const [real, known] = propagate(survey, context, (propagator) =>
    [truth, model].map((medium) => {
      const { p, s } = propagator.recordParts(medium, waveletOf(survey));
      return { p: gatherOf(p), s: gatherOf(s) };
    }),
  );
  const sum = mapped(real.p, (value, at) => value + real.s.values[at]);
  const gather = asRecorded(sum, gatherSeconds, config, context);

  const score = ({ p, s }: Waves) => ({
    pSnrDb: snrDb(p.values, real.p.values),
    sSnrDb: snrDb(s.values, real.s.values),
  });
  const total = (waves: Waves) => score(waves).pSnrDb + score(waves).sSnrDb;
  let waves = await separate(gather, known, survey, config, context);
  if (config.separator === 'network' && config.guided.weight === 0) {
    const swapped = { p: waves.s, s: waves.p };
    if (total(swapped) > total(waves)) waves = swapped;
  }
  saveGathers(context, survey, gather, real, waves);
  return score(waves);
}

function separate(
  gather: Field,
  known: Waves,
  { frequencyHz }: ElasticSurvey,
  { separator, guided }: ElasticConfig,
  context: TrialContext,
) {
  if (separator === 'network') return separateByNetwork(gather, known, guided, context);
  return separator === 'knowledge'
    ? known
    : shareRemainder(gather, known, frequencyHz * gatherSeconds);
}

function asRecorded(
  clean: Field,
  stepSeconds: number,
  config: ElasticConfig,
  context: TrialContext,
) {
  if (config.snrDb === null) return clean;
  const noise = { snrDb: config.snrDb, cyclesPerSample: noiseHz * stepSeconds };
  return withNoise(clean, noise, context.random.stream('noise', clean.values.length));
}

function propagate<Result>(
  survey: ElasticSurvey,
  context: TrialContext,
  use: (propagator: ElasticPropagator) => Result,
): Result {
  const propagator = elasticPropagator(survey, propagatorEngine(context));
  try {
    return use(propagator);
  } finally {
    propagator.dispose();
  }
}
