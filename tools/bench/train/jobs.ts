import { type NdArray, type Random, sizeOf, zeros } from '@siglab/core';
import {
  compileTrainer,
  type Lesson,
  radio,
  radioLesson,
  trainingSchema,
  type TrainingSettings,
} from '@siglab/experiments';
import { exemplarKnowledgeLoss, reconstructionLoss } from '@siglab/losses';
import { uNet } from '@siglab/models';
import type { CompileOptions, tf } from '@siglab/nn';

interface Context {
  random: Random;
  engine: CompileOptions;
}

function job<Batch, Config extends { training: TrainingSettings }>(
  config: Config,
  lesson: Lesson<Batch>,
  context: Context,
) {
  return { config, batch: lesson.batch, ...compileTrainer(lesson, config.training, context) };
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

const side = 28;
const poolSize = 512;

/** The knowledge paper's network and loss, on sums of pairs of images from a pool of noise. */
function images(context: Context) {
  const config = {
    network: { channels: [32, 64], branches: 2 },
    knowledge: { likeness: 0.1, overlap: 0.02, shape: 0.5 },
    pool: [poolSize, side, side],
    training: trainingSchema.parse({ batch: 64 }),
  };
  const draws = context.random.stream('pool');
  const pool = new Float32Array(sizeOf(config.pool)).map(() => draws.uniform() ** 4);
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
      return {
        first: pick(pool, config.training.batch, random),
        second: pick(pool, config.training.batch, random),
      };
    },
  };
  return job(config, lesson, context);
}

function pick(pool: Float32Array, count: number, random: Random): NdArray {
  const picked = zeros([count, side, side, 1]);
  for (let at = 0; at < picked.values.length; at += side * side) {
    const from = random.integer(poolSize) * side * side;
    picked.values.set(pool.subarray(from, from + side * side), at);
  }
  return picked;
}

export const jobs = {
  separator: (context: Context) => separator(1024, 64, context),
  // Twice the samples and twice the channels: four times the features.
  'separator-4x': (context: Context) => separator(2048, 128, context),
  'u-net': images,
};
