import type { Random } from '@siglab/core';
import { type DigitData, digitPixels, digitSide, type DigitSplits } from '@siglab/datasets';
import { intoTwo } from '../../network-outputs.ts';
import type { TrialContext } from '../../study.ts';
import { Predictor } from '../../training/index.ts';
import type { DigitsConfig } from './config.ts';
import { withCopies } from './distortion.ts';
import { separateByNmf } from './nmf.ts';
import { drawOverlays, type Images } from './overlays.ts';
import { type DigitsParts, digitsParts } from './parts.ts';
import { inBetterOrder, meanPsnrDb, meanSsim } from './score.ts';
import { digitsModelFormat, type Separate } from './separator.ts';
import { trainOnExemplarSums } from './supervised.ts';
import { trainWithKnowledge } from './unsupervised.ts';

const validationMixtures = 256;
const shownMixtures = 8;

export async function digitsTrial(
  config: DigitsConfig,
  context: TrialContext,
  data: DigitData,
  parts = digitsParts(config),
) {
  const { mixtures, sources } = overlaysOf(data, 'test', config.testMixtures, context.random);
  const branches = await separate(mixtures, config, context, data, {
    ...parts,
    network: intoTwo(parts.network),
  });
  const unguided = config.method === 'paper' && config.knowledge.weight === 0;
  const estimates = unguided ? inBetterOrder(branches, sources) : branches;

  context.saveArray('mixture', shown(halved(mixtures)));
  for (const at of [0, 1]) {
    context.saveArray(`truth-${at + 1}`, shown(sources[at]));
    context.saveArray(`estimate-${at + 1}`, shown(estimates[at]));
  }
  return { psnrDb: meanPsnrDb(estimates, sources), ssim: meanSsim(estimates, sources) };
}

/** Learns what the method needs to, and only then turns to the test mixtures. */
async function separate(
  mixtures: Images,
  config: DigitsConfig,
  context: TrialContext,
  data: DigitData,
  parts: DigitsParts,
): Promise<Images[]> {
  if (config.method === 'half') return [halved(mixtures), halved(mixtures)];
  const originals = data.splits.map((split) => split.exemplars);
  if (config.method === 'nmf') return separateByNmf(mixtures, originals, config.nmf, context);

  const exemplars = await withCopies(originals, config.exemplars, context);
  const { engine, signal, random } = context;
  const predictor = new Predictor(parts.network, { ...engine, signal, batch: 32 });
  const predict: Separate = (weights, images) => predictor.predict(weights, images);
  const learner = { ...parts, separate: predict };
  const validation = overlaysOf(data, 'validation', validationMixtures, random);
  const observed = () => ({
    exemplars,
    training: overlaysOf(data, 'training', config.knowledge.mixtures, random).mixtures,
    validation: validation.mixtures,
  });
  try {
    const weights = await (config.method === 'paper'
      ? trainWithKnowledge(observed(), learner, config, context)
      : trainOnExemplarSums({ exemplars, validation }, learner, config, context));
    const { digits, method, uNet, gated } = config;
    const described = { digits, data: data.name, method, uNet, gated };
    context.saveModel(digitsModelFormat.encode({ config: described, weights }));
    return await predict(weights, mixtures);
  } finally {
    predictor.dispose();
  }
}

function overlaysOf(
  { splits }: DigitData,
  split: keyof DigitSplits,
  count: number,
  random: Random,
) {
  const pools = splits.map((digit) => digit[split]);
  return drawOverlays(pools, count, random.stream(split));
}

function halved({ shape, values }: Images): Images {
  return { shape, values: values.map((ink) => ink / 2) };
}

function shown({ values }: Images) {
  const shape = [shownMixtures, digitSide, digitSide];
  return { shape, values: values.slice(0, shownMixtures * digitPixels) };
}
