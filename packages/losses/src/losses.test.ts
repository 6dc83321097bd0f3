import { tf } from '@siglab/nn';
import { describe, expect, test } from 'vitest';
import {
  complexSiSnrLoss,
  exemplarKnowledgeLoss,
  logMseLoss,
  permutationInvariant,
  reconstructionLoss,
  splitSiSnrLoss,
} from './index.ts';

const close = (tensor, expected) =>
  tf.test_util.expectArraysClose(tensor.dataSync(), expected, 1e-2);

/** exp(j(2π · cycles · t + phase)), [1, 32, 2]. Tones of different frequencies are orthogonal. */
function tone(cycles, phase = 0) {
  const angle = tf
    .range(0, 32)
    .mul((2 * Math.PI * cycles) / 32)
    .add(phase);
  return tf.stack([angle.cos(), angle.sin()], 1).expandDims();
}

describe('SI-SNR', () => {
  const noisy = (phase) => tone(1, phase).add(tone(5).mul(0.1));

  test.each([splitSiSnrLoss, complexSiSnrLoss])('%o finds noise 20 dB down at any gain', (loss) => {
    close(loss(tf.concat([noisy(0), noisy(0).mul(-7)]), tone(1).tile([2, 1, 1])), [-20, -20]);
  });

  test('only the complex form forgives a rotation', () => {
    close(complexSiSnrLoss(noisy(1), tone(1)), [-20]);
    close(splitSiSnrLoss(tone(1, Math.PI / 4), tone(1)), [0]);
  });

  test('only the split form forgives the sign of Q', () => {
    const flipped = noisy(0).mul([1, -1]);
    close(splitSiSnrLoss(flipped, tone(1)), [-20]);
    expect(complexSiSnrLoss(flipped, tone(1)).dataSync()[0]).toBeGreaterThan(40);
  });
});

test('each example finds its own pairing, of three sources', () => {
  const column = (...values) => tf.tensor2d(values, [values.length, 1]);
  const distance = (a, b) => a.sub(b).abs().sum(1);
  const estimates = [column(1, 20), column(11, 3), column(21, 10)];
  const targets = [column(0, 0), column(10, 10), column(20, 20)];
  close(permutationInvariant(distance)(estimates, targets), [1, 1]);
});

test('the image losses have their worked values', () => {
  const row = (...values) => tf.tensor2d([values]);
  close(logMseLoss(row(0.1, 0.9), row(0, 1)), [-20]);
  close(reconstructionLoss([row(1, 2), row(0, 1)], row(2, 0)), [2]);
  const [estimates, exemplars] = [
    [row(3, 4), row(0, -5)],
    [row(1, 0), row(0, 2)],
  ];
  const only = (weight) =>
    exemplarKnowledgeLoss(estimates, exemplars, { likeness: 0, overlap: 0, shape: 0, ...weight });
  close(only({ likeness: 1 }), [1 - 0.6 + (1 - 1)]);
  close(only({ overlap: 1 }), [2 * 0.8]);
  close(only({ shape: 1 }), [3 + 3.5]);
});

describe.each([
  ['split SI-SNR', splitSiSnrLoss],
  ['complex SI-SNR', complexSiSnrLoss],
  ['log MSE', logMseLoss],
  ['reconstruction', (y, s) => reconstructionLoss([y, y], s)],
  [
    'knowledge',
    (y, s) => exemplarKnowledgeLoss([y, y], [s, s], { likeness: 1, overlap: 1, shape: 1 }),
  ],
  ['permuted', (y, s) => permutationInvariant(complexSiSnrLoss)([y, y], [s, s])],
])('the %s loss and its gradient are finite', (_, loss) => {
  const silence = tf.zeros([1, 32, 2]);
  test.each([
    ['a silent estimate', silence, tone(1)],
    ['a silent source', tone(1), silence],
    ['silence in both', silence, silence],
    ['a perfect estimate', tone(1), tone(1)],
  ])('on %s', (_, estimate, target) => {
    const { value, grad } = tf.valueAndGrad((y) => loss(y, target).sum())(estimate);
    expect([...value.dataSync(), ...grad.dataSync()].every(Number.isFinite)).toBe(true);
  });
});
