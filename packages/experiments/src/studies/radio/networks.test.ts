import { Random } from '@siglab/core';
import { radioMixtures } from '@siglab/datasets';
import { inOrderOf, siSnrDb } from '@siglab/losses';
import { apply, differentiate, initialise, mapNamed, tf } from '@siglab/nn';
import { expect, test } from 'vitest';
import { radioConfigSchema } from './config.ts';
import { radioLesson } from './lesson.ts';
import { networkOf } from './networks.ts';
import { rowsOf } from './separator.ts';

const random = Random.fromSeed(3);
const tensorOf = ({ shape, values }) => tf.tensor(values, shape);
const startOf = (model, example) => ({
  parameters: mapNamed(initialise(model, example, random).parameters, tensorOf),
  statistics: {},
});

const small = {
  frames: { trainingSymbols: 9 },
  training: { batch: 1 },
  gru: { filters: 4, units: 3 },
  convTasNet: { filters: 4, bottleneck: 3, channels: 4 },
  dprnn: { filters: 4, bottleneck: 3, units: 3, blocks: 1 },
  unrolled: { stages: 2 },
};

function gradientsOf(architecture, gain) {
  const { objective, batch } = radioLesson(
    radioConfigSchema.parse({ ...small, architecture }),
    random,
  );
  const input = mapNamed(batch(0), (array) => tensorOf(array).mul(gain));
  const { gradients } = differentiate(
    objective,
    startOf(objective, batch(0)),
    input,
    tf.zeros([2], 'int32'),
  );
  return Object.entries(gradients).map(([path, it]) => [path, it.abs().sum().arraySync()]);
}

test.each(['gru', 'conv-tasnet', 'dprnn'])('every weight of %s learns', (architecture) => {
  expect(gradientsOf(architecture, 1).filter(([, size]) => !(size > 0))).toEqual([]);
});

test('silence gives the unrolled receiver a finite gradient', () => {
  expect(gradientsOf('unrolled', 0).filter(([, size]) => !Number.isFinite(size))).toEqual([]);
});

test('given alphabets and every stage, the unrolled receiver separates an unknown channel at any level', () => {
  const config = radioConfigSchema.parse({
    architecture: 'unrolled',
    signal: { protocol: 'blind', samplesPerSymbol: 4, delayGapSymbols: 0.3 },
  });
  const { mixture, sources } = radioMixtures(
    { ...config.signal, symbols: 192, snrDb: 22 },
    random,
    0,
    1,
  );
  const network = networkOf(config);
  const weights = startOf(network, mixture);
  for (const source of [0, 1]) weights.parameters[`alphabet.${source}.im`] = tf.zeros([1]);
  for (const stage of [1, 2, 3]) weights.parameters[`stage.${stage}.share`] = tf.ones([1]);

  const inner = (waveform) => waveform.subarray(64, -64);
  const targets = rowsOf({ ...sources, shape: [2] }).map(inner);
  const { output } = apply(network, weights, tensorOf(mixture).mul(1e-4));
  const estimates = inOrderOf(
    targets,
    output.map((it) => inner(it.dataSync())),
  );
  expect(Math.min(...estimates.map((it, at) => siSnrDb(it, targets[at])))).toBeGreaterThan(25);
});
