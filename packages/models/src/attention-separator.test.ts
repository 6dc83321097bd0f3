import { Random, zeros } from '@siglab/core';
import { apply, differentiate, initialise, mapNamed, randomKey, tf, toTensors } from '@siglab/nn';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attentionSeparator, attentionSeparatorSchema } from './index.ts';

function tiny(changes = {}) {
  const settings = attentionSeparatorSchema.parse({ channels: 8, blocks: 1, units: 2, ...changes });
  const model = (scope, x) => attentionSeparator(scope, x, settings);
  return { model, weights: toTensors(initialise(model, zeros([1, 8, 2]), Random.fromSeed(1))) };
}
const signal = (batch, samples) => tf.randomNormal([batch, samples, 2], 0, 1, 'float32', 1);

test('gives two sources of any length, and an example does not depend on its batch', () => {
  const { model, weights } = tiny();
  const holds = (samples) => {
    const mixture = signal(2, samples);
    const both = apply(model, weights, mixture).output;
    const alone = apply(model, weights, mixture.slice(1)).output;
    expect(both.map((source) => source.shape)).toEqual([mixture.shape, mixture.shape]);
    tf.test_util.expectArraysClose(both[1].slice(1).dataSync(), alone[1].dataSync(), 1e-6);
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 40 }), holds), { seed: 1, numRuns: 5 });
});

test.each([
  [{ unit: 'paper' }, ['prelu']],
  [{ largeKernel: false }, ['dilated']],
  [{ positionTerm: false }, ['positionTerm']],
  [{ context: false }, ['context', 'channelTerm', 'positionTerm']],
])('%j takes away %j and nothing else', (changes, parts) => {
  const paths = (changes) => Object.keys(tiny(changes).weights.parameters);
  const isGone = (path) => parts.includes(path.split('.')[4]);
  expect(paths().some(isGone)).toBe(true);
  expect(paths(changes)).toEqual(paths().filter((path) => !isGone(path)));
});

test('every parameter gets a gradient, and together they match a finite difference', () => {
  const { model, weights } = tiny();
  const objective = (scope, x) => tf.addN(model(scope, x)).mul(x).sum();
  const [mixture, key] = [signal(2, 24), toTensors(randomKey(Random.fromSeed(1)))];
  const { gradients } = differentiate(objective, weights, mixture, key);
  const squares = Object.values(gradients).map((g) => g.square().sum().arraySync());
  expect(Math.min(...squares)).toBeGreaterThan(0);

  // Each tensor moves by the same small distance, so that the faint gradients count too.
  const lengths = mapNamed(gradients, (g) => g.norm().arraySync());
  const masker = Object.keys(lengths).filter((path) => path.startsWith('masker'));
  const lossAt = (distance) => {
    const parameters = mapNamed(weights.parameters, (p, path) =>
      masker.includes(path) ? p.add(gradients[path].mul(distance / lengths[path])) : p,
    );
    return apply(objective, { ...weights, parameters }, mixture).output.arraySync();
  };
  const slope = masker.reduce((sum, path) => sum + lengths[path], 0);
  expect((lossAt(1e-4) - lossAt(-1e-4)) / 2e-4 / slope).toBeCloseTo(1, 2);
});

test('a stride that skips samples is refused', () => {
  expect(() => attentionSeparatorSchema.parse({ kernel: 4, stride: 8 })).toThrow(/skips samples/);
});
