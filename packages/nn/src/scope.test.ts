import { Random, zeros } from '@siglab/core';
import { describe, expect, test } from 'vitest';
import { apply, dense, differentiate, initialise, randomKey, tf, toTensors } from './index.ts';

const twoLayers = (scope, x) => dense(scope.child('out'), dense(scope.child('hidden', 0), x, 3), 1);
const start = (model, seed = 1) => initialise(model, zeros([1, 2]), Random.fromSeed(seed));

describe('initialise', () => {
  test('names each parameter by its path', () => {
    const shapes = Object.entries(start(twoLayers).parameters).map(([k, v]) => [k, v.shape]);
    expect(Object.fromEntries(shapes)).toEqual({
      'hidden.0.matrix': [2, 3],
      'hidden.0.bias': [3],
      'out.matrix': [3, 1],
      'out.bias': [1],
    });
  });

  test('draws a parameter from the seed and its path, whatever else the model holds', () => {
    const longer = (scope, x) => twoLayers(scope, dense(scope.child('extra'), x, 2));
    const matrix = (weights) => weights.parameters['out.matrix'];
    expect(matrix(start(longer))).toEqual(matrix(start(twoLayers)));
    expect(matrix(start(twoLayers, 2))).not.toEqual(matrix(start(twoLayers)));
  });
});

test('weights of another model are refused by name', () => {
  const weights = toTensors(start(twoLayers));
  expect(() => apply(twoLayers, weights, tf.zeros([1, 5]))).toThrow(
    /hidden.0.matrix of shape \[5, 3\], but the weights hold \[2, 3\]/,
  );
});

test('a shared parameter gathers its gradients, an unused one gets zero, and nothing leaks', () => {
  const model = (scope, x) => {
    const weight = () => scope.parameter('weight', [], () => 3);
    scope.parameter('unused', [2], () => 1);
    scope.updateStatistic('seen', scope.statistic('seen', [], () => 0).add(x.size));
    return weight().mul(weight());
  };
  const weights = start(model);
  const before = tf.memory().numTensors;
  tf.tidy(() => {
    const key = toTensors(randomKey(Random.fromSeed(1)));
    const result = differentiate(model, toTensors(weights), tf.zeros([1, 2]), key);
    expect(result.loss.arraySync()).toBe(9);
    expect(result.gradients.weight.arraySync()).toBe(6);
    expect(result.gradients.unused.arraySync()).toEqual([0, 0]);
    expect(result.statistics.seen.arraySync()).toBe(2);
  });
  expect(tf.memory().numTensors).toBe(before);
});
