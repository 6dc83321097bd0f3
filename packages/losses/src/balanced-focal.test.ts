import { tf } from '@siglab/nn';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { balancedFocalLoss, classBalancedWeights } from './balanced-focal.ts';

const balance = ({ weights = [1, 1, 1], offsets = [0, 0, 0], gamma = 2, q = 1 }) => ({
  weights: tf.tensor([weights]),
  offsets: tf.tensor([offsets]),
  gamma: tf.scalar(gamma),
  q: tf.scalar(q),
});
const target = tf.tensor([[0, 1, 0]]);
const chances = tf.log([[0.5, 0.2, 0.3]]);

test.for([
  ['cross-entropy', { q: 0 }, -Math.log(0.2)],
  ['focal', {}, -(0.8 ** 2) * Math.log(0.2)],
  ['ACBFL', { weights: [1, 3, 1], q: 0.5, gamma: 1.5 }, -3 * 0.9 ** 1.5 * Math.log(0.2)],
  ['logit adjustment', { q: 0, offsets: [6, 1, 2].map(Math.log) }, -Math.log(0.2 / 3.8)],
])('%s has its closed form', ([, settings, expected]) => {
  const [loss] = balancedFocalLoss(chances, target, balance(settings)).dataSync();
  expect(loss).toBeCloseTo(expected, 5);
});

test('the gradient is finite for a confident classifier, right or wrong, with γ below 1', () => {
  const gradient = tf.grad((logits) => balancedFocalLoss(logits, target, balance({ gamma: 0.3 })));
  for (const logits of [
    [0, 200, 0],
    [200, 0, 0],
    [0, 17, 0],
  ]) {
    expect(
      gradient(tf.tensor([logits]))
        .dataSync()
        .every(Number.isFinite),
    ).toBe(true);
  }
});

test('class weights go by the effective number of examples, and reach 1 / n smoothly', () => {
  expect(classBalancedWeights([1, 2], 0.5)).toEqual([1.2, 0.8].map((w) => expect.closeTo(w, 9)));
  const counts = fc.array(fc.integer({ min: 1, max: 5000 }), { minLength: 2, maxLength: 12 });
  fc.assert(
    fc.property(counts, (counts) => {
      const limit = classBalancedWeights(counts, 1);
      expect(classBalancedWeights(counts, 0)).toEqual(counts.map(() => 1));
      expect(limit[0] / limit[1]).toBeCloseTo(counts[1] / counts[0], 6);
      expect(classBalancedWeights(counts, 1 - 1e-9)).toEqual(
        limit.map((w) => expect.closeTo(w, 3)),
      );
    }),
    { seed: 1 },
  );
});
