import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import {
  adam,
  compile,
  initialise,
  randomKey,
  sgd,
  startingState,
  tf,
  trainingStep,
} from './index.ts';

const bowl = (point, centre) => point.sub(centre).square().mul([1, 10]).sum();
const objective = (scope, centre) =>
  bowl(
    scope.parameter('point', [2], () => 1),
    centre,
  );
const centre = { shape: [2], values: Float32Array.of(-0.5, 0.8) };

function descend(optimiser, steps, hyper) {
  const random = Random.fromSeed(1);
  const state = startingState(initialise(objective, centre, random), optimiser);
  const step = compile(trainingStep(objective, optimiser), state, { backend: 'eager' });
  for (let i = 0; i < steps; i++) {
    step.run(centre, { weightDecay: 0, clipNorm: 1e9, ...hyper }, randomKey(random));
  }
  return step.getState().parameters.point.values;
}

test.each([
  ['Adam', adam(), tf.train.adam(0.02, 0.9, 0.999, 1e-8)],
  ['SGD', sgd(), tf.train.momentum(0.02, 0.9)],
])('%s follows the stock optimiser for 20 steps', (_, ours, stock) => {
  const point = tf.variable(tf.ones([2]));
  for (let i = 0; i < 20; i++) stock.minimize(() => bowl(point, centre.values), false, [point]);
  tf.test_util.expectArraysClose(descend(ours, 20, { learningRate: 0.02 }), point.dataSync(), 1e-5);
});

test('clipping keeps the direction of the gradient (3, 4) and shortens it to the limit', () => {
  const [x, y] = descend(sgd(), 1, { learningRate: 1, clipNorm: 0.5 });
  expect([x, y]).toEqual([expect.closeTo(1 - 0.3, 5), expect.closeTo(1 - 0.4, 5)]);
});

test("weight decay is not scaled by Adam's moments", () => {
  const [x] = descend(adam(), 1, { learningRate: 0.1, weightDecay: 0.5 });
  expect(x).toBeCloseTo(1 - 0.1 * 0.5 - 0.1, 5);
});
