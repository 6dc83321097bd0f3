import { type NdArray, type Random, sizeOf, zeros } from '@siglab/core';
import { shipFeatureSettings, shipFeatureShape } from '@siglab/dsp';
import {
  compileTrainer,
  type Lesson,
  radio,
  radioLesson,
  trainingSchema,
  type TrainingSettings,
} from '@siglab/experiments';
import { balancedFocalLoss, exemplarKnowledgeLoss, reconstructionLoss } from '@siglab/losses';
import { shipClassifier, shipClassifierSchema, uNet } from '@siglab/models';
import { type CompileOptions, tf } from '@siglab/nn';

interface Context {
  random: Random;
  engine: CompileOptions;
}

function job<Batch, Config extends { training: TrainingSettings }>(
  config: Config,
  lesson: Lesson<Batch>,
  context: Context,
) {
  const endless = { ...config.training, steps: Infinity };
  return { config, batch: lesson.batch, ...compileTrainer(lesson, endless, context) };
}

/** The radio study's own lesson, with the paper's loss: batch 16, kernel 8, stride 4, 2 × 4 units. */
function separator(samples: number, channels: number, context: Context) {
  const config = radio.config.parse({
    signal: { samplesPerSymbol: 8 },
    frames: { trainingSymbols: samples / 8, marginSymbols: 0 },
    network: { channels, kernel: 8, stride: 4, blocks: 2, units: 4, unit: 'improved', taps: 3 },
    loss: 'split',
    training: { batch: 16, learningRate: 3e-4 },
  });
  return job(config, radioLesson(config, context.random.stream('training')), context);
}

/** One of that study's baselines, at the size that it trains: batch 8, 32 symbols. */
const baseline = (architecture: string) => (context: Context) => {
  const config = radio.config.parse({
    architecture,
    frames: { marginSymbols: 0 },
    training: { batch: 8, learningRate: 3e-4 },
  });
  return job(config, radioLesson(config, context.random.stream('training')), context);
};

interface ImageJob {
  side: number;
  channels: number[];
  batch: number;
}

/** The knowledge paper's network and loss, on sums of pairs of images from a pool of noise. */
function images({ side, channels, batch }: ImageJob, context: Context) {
  const config = {
    network: { channels, branches: 2 },
    knowledge: { likeness: 0.1, overlap: 0.02, shape: 0.5 },
    pool: [8 * batch, side, side],
    training: trainingSchema.parse({ batch }),
  };
  const pool = noise([...config.pool, 1], context.random);
  const lesson: Lesson<{ first: tf.Tensor4D; second: tf.Tensor4D }> = {
    objective(scope, { first, second }) {
      const mixture = first.add<tf.Tensor4D>(second);
      const estimates = uNet(scope, mixture.sub(1), config.network).map((y) => y.add(1).mul(0.5));
      return reconstructionLoss(estimates, mixture)
        .add(exemplarKnowledgeLoss(estimates, [first, second], config.knowledge))
        .mean();
    },
    batch(step) {
      const random = context.random.stream('training', step);
      return { first: pick(pool, batch, random), second: pick(pool, batch, random) };
    },
  };
  return job(config, lesson, context);
}

/** The ship CNN and its loss, on batches from a pool of noise as large as fused features. */
function ships(context: Context) {
  const [batch, classes] = [32, 5];
  const config = {
    // Dropout does all its work but drops nothing, so that both sides reach the same losses.
    network: { ...shipClassifierSchema.parse({ dropout: 1e-9 }), classes },
    balance: { weights: [0.4, 0.7, 1, 1.3, 1.6], gamma: 2, q: 0.8 },
    pool: [8 * batch, ...shipFeatureShape(shipFeatureSettings.parse({}))],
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
}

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

export const jobs = {
  separator: (context: Context) => separator(1024, 64, context),
  // Twice the samples and twice the channels: four times the features.
  'separator-4x': (context: Context) => separator(2048, 128, context),
  'conv-tasnet': baseline('conv-tasnet'),
  dprnn: baseline('dprnn'),
  gru: baseline('gru'),
  'ship-cnn': ships,
  'u-net': (context: Context) => images({ side: 28, channels: [32, 64], batch: 64 }, context),
  // One section at a time, as the seismic studies train.
  'u-net-seismic': (context: Context) =>
    images({ side: 256, channels: [32, 64, 128, 256], batch: 1 }, context),
};
