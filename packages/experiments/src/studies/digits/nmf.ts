import { type Random, zeros } from '@siglab/core';
import { type DigitImage, digitPixels } from '@siglab/datasets';
import { compile, tf } from '@siglab/nn';
import type { TrialContext } from '../../study.ts';
import type { DigitsConfig } from './config.ts';
import { type Images, stack } from './overlays.ts';

type Settings = DigitsConfig['nmf'];

/** Images ≈ activations · atoms, with no negative entry: [images, rank] and [rank, pixels]. */
interface Factors {
  activations: tf.Tensor;
  atoms: tf.Tensor;
}

const tiny = 1e-9;

/**
 * Learns a dictionary for each digit, explains each mixture with both, and shares out every pixel
 * in the ratio of the two explanations.
 */
export async function separateByNmf(
  mixtures: Images,
  exemplars: DigitImage[][],
  settings: Settings,
  context: TrialContext,
): Promise<Images[]> {
  const { rank, fittingSteps } = settings;
  const atoms = zeros([2 * rank, digitPixels]);
  for (const [digit, images] of exemplars.entries()) {
    const learnt = await learnAtoms(stack(images), settings, context);
    atoms.values.set(learnt.values, digit * rank * digitPixels);
  }

  const activations = zeros([mixtures.shape[0], 2 * rank]);
  activations.values.fill(1);
  const fitting = compile(fitStep, { activations, atoms }, context.engine);
  try {
    for (let step = 1; step < fittingSteps; step++) {
      fitting.run(mixtures);
      await context.progress('fitting', step, fittingSteps);
    }
    return fitting
      .run(mixtures)
      .map(({ shape, values }) => ({ shape, values: new Float32Array(values) }));
  } finally {
    fitting.dispose();
  }
}

async function learnAtoms(
  images: Images,
  { rank, learningSteps }: Settings,
  context: TrialContext,
) {
  const random = context.random.stream('factors');
  const start = {
    activations: uniform([images.shape[0], rank], random),
    atoms: uniform([rank, digitPixels], random),
  };
  const learning = compile(learnStep, start, context.engine);
  try {
    for (let step = 1; step <= learningSteps; step++) {
      learning.run(images);
      await context.progress('learning a dictionary', step, learningSteps);
    }
    context.ranOn(learning.backend);
    return learning.getState().atoms;
  } finally {
    learning.dispose();
  }
}

function uniform(shape: number[], random: Random) {
  return { shape, values: zeros(shape).values.map(() => random.uniform()) };
}

/** Lee and Seung's multiplicative update for the squared error. */
function betterActivations({ activations, atoms }: Factors, rows: tf.Tensor): tf.Tensor {
  const gram = atoms.matMul(atoms, false, true);
  return activations.mul(rows.matMul(atoms, false, true)).div(activations.matMul(gram).add(tiny));
}

function learnStep(factors: Factors, images: tf.Tensor) {
  const rows = images.reshape([-1, digitPixels]);
  const activations = betterActivations(factors, rows);
  const gram = activations.matMul(activations, true);
  const atoms = factors.atoms
    .mul(activations.matMul(rows, true))
    .div(gram.matMul(factors.atoms).add(tiny));
  return { state: { activations, atoms }, output: [] };
}

function fitStep(factors: Factors, mixtures: tf.Tensor) {
  const activations = betterActivations(factors, mixtures.reshape([-1, digitPixels]));
  const dictionaries = tf.split(factors.atoms, 2);
  const parts = tf
    .split(activations, 2, 1)
    .map((own, digit) => own.matMul(dictionaries[digit]).add(tiny).reshape(mixtures.shape));
  return {
    state: { activations, atoms: factors.atoms },
    output: parts.map((part) => mixtures.mul(part).div(tf.addN(parts))),
  };
}
