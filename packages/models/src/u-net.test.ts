import { Random } from '@siglab/core';
import { apply, initialise, tf, toArrays, toTensors } from '@siglab/nn';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { uNet } from './index.ts';

function run(image, settings) {
  const model = (scope, x) => uNet(scope, x, settings);
  const weights = initialise(model, toArrays(image), Random.fromSeed(1));
  return apply(model, toTensors(weights), image).output;
}

test('each branch gives its own bounded image of the same size, at any size and depth', () => {
  const upTo = (max) => fc.integer({ min: 1, max });
  const channels = fc.array(upTo(3), { minLength: 1, maxLength: 4 });
  const holds = (height, width, channels, branches) => {
    const image = tf.randomNormal([2, height, width, 1], 0, 5, 'float32', 1);
    const outputs = run(image, { channels, branches });
    expect(outputs.map((output) => output.shape)).toEqual(Array(branches).fill(image.shape));
    expect(new Set(outputs.map((output) => String(output.dataSync()))).size).toBe(branches);
    expect(tf.stack(outputs).abs().max().arraySync()).toBeLessThanOrEqual(1);
  };
  fc.assert(fc.property(upTo(11), upTo(11), channels, upTo(3), holds), { seed: 1, numRuns: 15 });
});

test('at depth 2, moving the image by four pixels moves the output by four', () => {
  const patch = tf.randomNormal([1, 5, 4, 1], 0, 1, 'float32', 1);
  const at = (top) => {
    const image = patch.pad([
      [0, 0],
      [top, 43 - top],
      [0, 0],
      [0, 0],
    ]);
    return run(image, { channels: [2, 3], branches: 1 })[0]
      .slice([0, top - 8], [1, 20])
      .dataSync();
  };
  expect(at(20)).toEqual(at(24));
  expect(at(20)).not.toEqual(at(21));
});
