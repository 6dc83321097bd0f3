import { Random, zeros } from '@siglab/core';
import { apply, initialise, mapNamed, tf } from '@siglab/nn';
import { expect, test } from 'vitest';
import { shipClassifier } from './ship-classifier.ts';

const x = [1, 4, 2, 0, 3, 1, 0, 2, 5, 1, 2, 2];
const sigmoid = (value) => 1 / (1 + Math.exp(-value));
const eye = (size) => [...tf.eye(size).dataSync()];

/** One module that changes nothing, so that the embedding is what attention makes of 6 × 2 bins. */
function attended(attention, parameters) {
  const sizes = { channels: [2], kernels: [1], pools: [1], hidden: 12, dropout: 0, classes: 2 };
  const network = (scope, input) =>
    shipClassifier(scope, input, { ...sizes, attention: [attention] });
  const start = initialise(network, zeros([1, 6, 2]), Random.fromSeed(0));
  const given = { 'module.0.filter': eye(2), 'hidden.matrix': eye(12), ...parameters };
  const weights = mapNamed(start, (named) =>
    mapNamed(named, ({ shape, values }, path) => tf.tensor(given[path] ?? values, shape)),
  );
  return [...apply(network, weights, tf.tensor(x, [1, 6, 2])).output.embedding.dataSync()];
}

const near = (values) => values.map((value) => expect.closeTo(value, 3));
/** A depthwise filter for two channels that reads the next bin. */
const nextBin = (taps, gains) =>
  Array.from({ length: taps }, (_, at) => (at === (taps + 1) / 2 ? gains : [0, 0])).flat();
const next = (at) => x[at + 2] ?? 0;

test('R-CISAM adds back each channel, weighed by that channel alone', () => {
  const gains = [1, -1];
  expect(attended('residual', { 'attention.0.filter': nextBin(7, gains) })).toEqual(
    near(x.map((value, at) => value + value * sigmoid(gains[at % 2] * next(at)))),
  );
});

test('MS-SFSAM fuses every scale of every channel into one weight for a bin', () => {
  const parameters = {
    'attention.0.scale.3.filter': nextBin(3, [1, 0]),
    'attention.0.scale.5.filter': nextBin(5, [-1, 0]),
    'attention.0.scale.9.filter': nextBin(9, [0, 1]),
    'attention.0.fuse.matrix': [0.5, 1, 1, 1, 1, -1],
  };
  const weightOf = (first) => sigmoid(0.5 * next(first) - next(first + 1));
  expect(attended('multiScale', parameters)).toEqual(
    near(x.map((value, at) => value * weightOf(at - (at % 2)))),
  );
});

test("channel attention weighs each channel by all the channels' means", () => {
  const parameters = {
    'attention.0.squeeze.matrix': [6, -6],
    'attention.0.excite.matrix': [1, -0.5],
  };
  const weights = [sigmoid(13 - 10), sigmoid(-0.5 * (13 - 10))];
  expect(attended('channel', parameters)).toEqual(near(x.map((one, at) => one * weights[at % 2])));
});
