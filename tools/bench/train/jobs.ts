import { type NdArray, type Random, sizeOf, zeros } from '@siglab/core';
import { shipFeatureSettings, shipFeatureShape } from '@siglab/dsp';
import {
  compileTrainer,
  gatedNetwork,
  type Lesson,
  radio,
  radioLesson,
  trainingSchema,
  type TrainingSettings,
} from '@siglab/experiments';
import { balancedFocalLoss, exemplarKnowledgeLoss, reconstructionLoss } from '@siglab/losses';
import { shipClassifier, shipClassifierSchema, uNet } from '@siglab/models';
import { apply, compile, type CompileOptions, tf, type Weights } from '@siglab/nn';
import type { JobName, Task } from './protocol.ts';

interface Context {
  random: Random;
  engine: CompileOptions;
}

interface Job {
  config: object;
  parameters: Record<string, NdArray>;
  batch: (step: number) => object | number;
  /** Each gives the loss. Inference is the same network and loss, on examples that are ready. */
  steps: Record<Task, (step: number) => number>;
  backends: () => string[];
}

function job<Batch extends object>(
  config: { training: TrainingSettings },
  lesson: Lesson<Batch>,
  context: Context,
): Job {
  const endless = { ...config.training, steps: Infinity };
  const { compiled, learn } = compileTrainer(lesson, endless, context);
  const { parameters, statistics } = compiled.getState();
  const scoring = compile(
    (weights: Weights, batch: Batch) => ({
      output: apply(lesson.objective, weights, batch).output,
    }),
    { parameters, statistics },
    context.engine,
  );
  const examples = Array.from({ length: 4 }, (_, step) => lesson.batch(step));
  return {
    config,
    parameters,
    batch: lesson.batch,
    steps: {
      train: (step: number) => learn(step, config.training.learningRate),
      infer: (step: number) => scoring.run(examples[step % examples.length]).values[0],
    },
    backends: () => [compiled.backend, scoring.backend],
  };
}

/** The radio study's own lesson, with the paper's loss: kernel 8, stride 4, 2 × 4 units. */
const separator = (batch: number, samples: number, channels: number) => (context: Context) => {
  const config = radio.config.parse({
    signal: { samplesPerSymbol: 8 },
    frames: { trainingSymbols: samples / 8, marginSymbols: 0 },
    network: { channels, kernel: 8, stride: 4, blocks: 2, units: 4, unit: 'improved', taps: 3 },
    loss: 'split',
    training: { batch, learningRate: 3e-4 },
  });
  return job(config, radioLesson(config, context.random.stream('training')), context);
};

/** Another of that study's networks. It trains them on batches of 8 frames of 32 symbols. */
const radioNetwork =
  (architecture: string, batch = 8, symbols = 32, sizes = {}) =>
  (context: Context) => {
    const config = radio.config.parse({
      ...sizes,
      architecture,
      frames: { trainingSymbols: symbols, marginSymbols: 0 },
      training: { batch, learningRate: 3e-4 },
    });
    return job(config, radioLesson(config, context.random.stream('training')), context);
  };

type Pair = Record<'first' | 'second', tf.Tensor4D>;

/** On sums of pairs of images from a pool of noise. */
const images =
  (batch: number, side: number, settings: object, objective: Lesson<Pair>['objective']) =>
  (context: Context) => {
    const training = trainingSchema.parse({ batch });
    const config = { ...settings, pool: [8 * batch, side, side], training };
    const pool = noise([...config.pool, 1], context.random);
    const draw = (step: number) => {
      const random = context.random.stream('training', step);
      return { first: pick(pool, batch, random), second: pick(pool, batch, random) };
    };
    return job<Pair>(config, { objective, batch: draw }, context);
  };

/** The knowledge paper's network and loss. */
function guided(batch: number, side: number, channels: number[]) {
  const network = { channels, branches: 2 };
  const knowledge = { likeness: 0.1, overlap: 0.02, shape: 0.5 };
  return images(batch, side, { network, knowledge }, (scope, { first, second }) => {
    const mixture = first.add<tf.Tensor4D>(second);
    const estimates = uNet(scope, mixture.sub(1), network).map((y) => y.add(1).mul(0.5));
    return reconstructionLoss(estimates, mixture)
      .add(exemplarKnowledgeLoss(estimates, [first, second], knowledge))
      .mean();
  });
}

/** The digits study's own network, with a squared error. */
const gated = (batch: number, side: number, network: Parameters<typeof gatedNetwork>[2]) =>
  images(batch, side, { network }, (scope, { first, second }) => {
    const [one, other] = gatedNetwork(scope, first.add(second), network);
    return one.sub(first).square().add(other.sub(second).square()).mean();
  });

/** The ship CNN and its loss, on batches from a pool of noise as large as fused features. */
const ships =
  (batch: number, sizes = {}, bins?: number) =>
  (context: Context) => {
    const classes = 5;
    const config = {
      // Dropout does all its work but drops nothing, so that both sides reach the same losses.
      network: { ...shipClassifierSchema.parse({ ...sizes, dropout: 1e-9 }), classes },
      balance: { weights: [0.4, 0.7, 1, 1.3, 1.6], gamma: 2, q: 0.8 },
      pool: [8 * batch, ...shipFeatureShape(shipFeatureSettings.parse({ bins }))],
      training: trainingSchema.parse({ batch }),
    };
    const pool = noise(config.pool, context.random);
    const labels = { shape: [classes, classes], values: tf.eye(classes).dataSync<'float32'>() };
    const lesson: Lesson<{ features: tf.Tensor3D; targets: tf.Tensor2D }> = {
      objective(scope, { features, targets }) {
        const { weights, gamma, q } = config.balance;
        return balancedFocalLoss(shipClassifier(scope, features, config.network).logits, targets, {
          weights: tf.tensor([weights]),
          offsets: tf.zeros([1, classes]),
          gamma: tf.scalar(gamma),
          q: tf.scalar(q),
        }).mean();
      },
      batch(step) {
        const random = context.random.stream('training', step);
        return { features: pick(pool, batch, random), targets: pick(labels, batch, random) };
      },
    };
    return job(config, lesson, context);
  };

function noise(shape: number[], random: Random): NdArray {
  const draws = random.stream('pool');
  return { shape, values: zeros(shape).values.map(() => draws.uniform() ** 4) };
}

function pick({ shape: [poolSize, ...shape], values }: NdArray, count: number, random: Random) {
  const [picked, size] = [zeros([count, ...shape]), sizeOf(shape)];
  for (let at = 0; at < picked.values.length; at += size) {
    const from = random.integer(poolSize) * size;
    picked.values.set(values.subarray(from, from + size), at);
  }
  return picked;
}

/** The studies' own sizes, and for each a small and a large one that is awkward on purpose. */
export const jobs: Record<JobName, (context: Context) => Job> = {
  separator: separator(16, 1024, 64),
  // Twice the samples and twice the channels: four times the features.
  'separator-4x': separator(16, 2048, 128),
  'separator-small': separator(1, 1000, 24),
  'separator-large': separator(200, 296, 100),
  'conv-tasnet': radioNetwork('conv-tasnet'),
  'conv-tasnet-small': radioNetwork('conv-tasnet', 1, 125, {
    convTasNet: { bottleneck: 24, channels: 24 },
  }),
  'conv-tasnet-large': radioNetwork('conv-tasnet', 200, 37, {
    convTasNet: { bottleneck: 24, channels: 100 },
  }),
  dprnn: radioNetwork('dprnn'),
  'dprnn-small': radioNetwork('dprnn', 1, 37, { dprnn: { bottleneck: 24, units: 24 } }),
  'dprnn-large': radioNetwork('dprnn', 200, 21, { dprnn: { bottleneck: 24, units: 100 } }),
  gru: radioNetwork('gru'),
  'gru-small': radioNetwork('gru', 1, 37, { gru: { units: 24 } }),
  'gru-large': radioNetwork('gru', 200, 37, { gru: { units: 100 } }),
  unrolled: radioNetwork('unrolled', 8, 256),
  'unrolled-small': radioNetwork('unrolled', 1, 68, { unrolled: { hidden: 24 } }),
  'unrolled-large': radioNetwork('unrolled', 200, 100, { unrolled: { hidden: 100 } }),
  'ship-cnn': ships(32),
  'ship-cnn-small': ships(1, { channels: [24, 24, 24] }, 303),
  'ship-cnn-large': ships(200, { channels: [24, 100, 100] }, 499),
  'u-net': guided(64, 28, [32, 64]),
  // One section at a time, as the seismic studies train.
  'u-net-seismic': guided(1, 256, [32, 64, 128, 256]),
  'u-net-small': guided(1, 45, [24, 24]),
  'u-net-large': guided(200, 31, [24, 100]),
  gated: gated(16, 28, { channels: 32, blocks: 3 }),
  'gated-small': gated(1, 44, { channels: 24, blocks: 3 }),
  'gated-large': gated(200, 20, { channels: 100, blocks: 1 }),
};
