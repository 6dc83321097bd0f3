import { Random } from '@siglab/core';
import { loadDigits } from '@siglab/datasets';
import { expect, test } from 'vitest';
import { digitsSchema } from './config.ts';
import { digitsTrial } from './trial.ts';

const data = loadDigits('generated', [1, 9]);
const small = {
  digits: [1, 9],
  testMixtures: 64,
  uNet: { channels: [8, 16], extraBlocks: 0 },
  gated: { channels: 16, blocks: 1 },
  training: { steps: 200, batch: 8, learningRate: 0.02, epochs: 2 },
};

async function trial({ knowledge, ...settings }, splits = data.splits) {
  const saved = { arrays: {}, history: [] };
  const context = {
    random: Random.fromSeed(100),
    engine: { backend: 'native', threads: 1 },
    progress: async () => {},
    log: (step, values) => saved.history.push({ step, ...values }),
    ranOn() {},
    checkpoint: () => ({ saveIfDue() {} }),
    saveArray: (name, array) => (saved.arrays[name] = array),
    saveModel: (bytes) => (saved.model = bytes),
  };
  const config = digitsSchema.parse({
    ...small,
    ...settings,
    knowledge: { mixtures: 256, ...knowledge },
  });
  return { ...(await digitsTrial(config, context, { ...data, splits })), ...saved };
}

test('half the mixture misses each digit by half their difference', async () => {
  const { psnrDb, arrays } = await trial({ method: 'half', testMixtures: 8 });
  const [ones, nines] = [arrays['truth-1'].values, arrays['truth-2'].values];
  const errors = Array(8).fill(0);
  ones.forEach((ink, at) => (errors[Math.floor(at / 784)] += ((ink - nines[at]) / 2) ** 2 / 784));
  expect(psnrDb).toBeCloseTo(
    errors.reduce((sum, error) => sum - (10 * Math.log10(error)) / 8, 0),
    4,
  );
});

test('every method that has exemplars learns from them', async () => {
  const half = await trial({ method: 'half' });
  for (const method of ['nmf', 'paper', 'improved']) {
    const { psnrDb, ssim } = await trial({ method });
    expect(psnrDb, method).toBeGreaterThan(half.psnrDb + 3);
    expect(ssim, method).toBeGreaterThan(half.ssim);
  }
});

const brief = { training: { ...small.training, steps: 6, epochs: 3 } };

test.each(['paper', 'improved'])('%s learns the same whatever the test images', async (method) => {
  const swapped = data.splits.map((split, at) => ({ ...split, test: data.splits[1 - at].test }));
  const [one, other] = [
    await trial({ method, ...brief }),
    await trial({ method, ...brief }, swapped),
  ];
  expect(other.psnrDb).not.toBe(one.psnrDb);
  expect([other.model, other.history]).toEqual([one.model, one.history]);
});

test("the paper's method sees sums alone, in validation too", async () => {
  const observing = (images) =>
    data.splits.map((split, at) => ({
      ...split,
      training: [images[at]],
      validation: [images[at]],
    }));
  const images = data.splits.map(({ training }) => training[0]);
  const one = await trial({ method: 'paper', ...brief }, observing(images));
  const other = await trial({ method: 'paper', ...brief }, observing(images.toReversed()));
  expect([other.model, other.history]).toEqual([one.model, one.history]);
});

test('thresholds that no exemplars meet are refused', async () => {
  await expect(trial({ method: 'paper', knowledge: { epsilon: 0 } })).rejects.toThrow(
    /epsilon = 0 .* Raise epsilon/,
  );
});
