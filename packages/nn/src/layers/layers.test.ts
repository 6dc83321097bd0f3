import { Random } from '@siglab/core';
import { describe, expect, test } from 'vitest';
import * as nn from '../index.ts';

const { tf } = nn;
const { expectArraysClose } = tf.test_util;
const normal = (shape, seed, mean = 0) => tf.randomNormal(shape, mean, 2, 'float32', seed);
const keyOf = (seed) => nn.toTensors(nn.randomKey(Random.fromSeed(seed)));
const weightsOf = (layer, x) =>
  nn.toTensors(nn.initialise(layer, nn.toArrays(x), Random.fromSeed(1)));

describe.each([
  ['globalLayerNorm', [3, 5, 2, 4], [1, 2, 3]],
  ['globalLayerNorm', [3, 1, 1, 4], [1, 2, 3]],
  ['globalLayerNorm', [3, 4], [1]],
  ['batchNorm', [3, 5, 2, 4], [0, 1, 2]],
  ['batchNorm', [6, 4], [0]],
])('%s on %j', (name, shape, axes) => {
  const inputs = [normal(shape, 1, 5), normal([4], 2), normal([4], 3)];
  const { statistics } = weightsOf(nn[name], inputs[0]);
  const ours = (x, gain, bias) =>
    nn.apply(nn[name], { parameters: { gain, bias }, statistics }, x, keyOf(1)).output;
  const textbook = (x, gain, bias) => {
    const { mean, variance } = tf.moments(x, axes, true);
    return x.sub(mean).div(variance.add(1e-5).sqrt()).mul(gain).add(bias);
  };

  test('has the values of its formula, and the gradients that autodiff finds for it', () => {
    expectArraysClose(ours(...inputs).dataSync(), textbook(...inputs).dataSync(), 1e-5);
    const [actual, expected] = [ours, textbook].map((f) => tf.grads(f)(inputs, normal(shape, 4)));
    actual.forEach((g, i) => expectArraysClose(g.dataSync(), expected[i].dataSync(), 1e-4));
  });
});

test('batch norm learns the mean and the unbiased variance, and uses them out of training', () => {
  const x = tf.tensor2d([[1], [3], [8]]);
  const weights = weightsOf(nn.batchNorm, x);
  const { statistics } = nn.apply(nn.batchNorm, weights, x, keyOf(1));
  const [mean, variance] = [0.1 * 4, 0.9 + 0.1 * 13];
  const tested = nn.apply(nn.batchNorm, { ...weights, statistics }, x);
  expectArraysClose(
    tested.output.dataSync(),
    [1, 3, 8].map((v) => (v - mean) / Math.sqrt(variance)),
  );
  expect(tested.statistics).toEqual(statistics);
});

test('dropout drops its share by the key, keeps the mean, and is off out of training', () => {
  const x = tf.ones([100, 100]);
  const layer = (scope, x) => nn.dropout(scope, x, 0.2);
  const run = (key) => nn.apply(layer, weightsOf(layer, x), x, key).output;
  expect(run(keyOf(1)).equal(0).mean().arraySync()).toBeCloseTo(0.2, 1.5);
  expect(run(keyOf(1)).max().arraySync()).toBe(1.25);
  expect(run(keyOf(1)).dataSync()).toEqual(run(keyOf(1)).dataSync());
  expect(run(keyOf(1)).dataSync()).not.toEqual(run(keyOf(2)).dataSync());
  expect(run()).toBe(x);
});

test('the transposed convolution is the adjoint of the convolution, at an odd size', () => {
  const geometry = { kernel: [4, 3], stride: [2, 1] };
  const down = (scope, x) => nn.conv2d(scope, x, { ...geometry, channels: 5, bias: false });
  const up = (scope, y) =>
    nn.transposedConv2d(scope, y, { ...geometry, channels: 3, size: [7, 2] });
  const [x, y] = [normal([2, 7, 2, 3], 1), normal([2, 4, 2, 5], 2)];
  const weights = weightsOf(down, x);
  const dot = (a, b) => a.mul(b).sum().arraySync();
  expect(dot(nn.apply(down, weights, x).output, y)).toBeCloseTo(
    dot(x, nn.apply(up, weights, y).output),
    3,
  );
});

test('a dilated depthwise convolution spreads an impulse along its own channel', () => {
  const impulse = tf.oneHot(8, 18).toFloat().reshape([1, 9, 1, 2]);
  const layer = (scope, x) => nn.depthwiseConv2d(scope, x, { kernel: [3, 1], dilation: [3, 1] });
  const response = nn.apply(layer, weightsOf(layer, impulse), impulse).output.dataSync();
  expect([...response.keys()].filter((i) => response[i] !== 0)).toEqual([2, 8, 14]);
});

test('PReLU starts with a slope of a quarter', () => {
  const x = tf.tensor2d([[-4, 4]]);
  expect(nn.apply(nn.prelu, weightsOf(nn.prelu, x), x).output.arraySync()).toEqual([[-1, 4]]);
});

test('upsampling puts each maximum back over its own block, at an odd size', () => {
  const x = tf.range(1, 10).reshape([1, 3, 3, 1]);
  expect([...nn.upsample(nn.downsample(x), 3, 3).dataSync()]).toEqual([5, 5, 6, 5, 5, 6, 8, 8, 9]);
});

test('gelu is x times the normal distribution function', () => {
  const values = nn.gelu(tf.tensor1d([-1, 0, 2])).arraySync();
  [-0.158655, 0, 2 * 0.97725].forEach((it, i) => expect(values[i]).toBeCloseTo(it, 4));
});

test('dense and layerNorm treat each position of a sequence alone', () => {
  const model = (scope, x) =>
    nn.layerNorm(scope.child('norm'), nn.dense(scope.child('dense'), x, 2));
  const weights = {
    parameters: {
      'dense.matrix': tf.tensor([
        [1, 0],
        [0, 2],
      ]),
      'dense.bias': tf.zeros([2]),
      'norm.gain': tf.tensor([1, 3]),
      'norm.bias': tf.tensor([0, 1]),
    },
    statistics: {},
  };
  const { output } = nn.apply(
    model,
    weights,
    tf.tensor([
      [
        [5, 1],
        [1, 5],
      ],
    ]),
  );
  expect(output.shape).toEqual([1, 2, 2]);
  [1, -2, -1, 4].forEach((it, i) => expect(output.dataSync()[i]).toBeCloseTo(it, 4));
});
