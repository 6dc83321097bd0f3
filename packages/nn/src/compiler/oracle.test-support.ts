/** What the compiler's tests share: the targets to try, and the comparison with stock TensorFlow.js. */
import { createRequire } from 'node:module';
import { findGpu } from '@siglab/compute';
import { sizeOf } from '@siglab/core';
import { expect } from 'vitest';
import { tf } from '../tensorflow.ts';
import { flattenArrays } from './trees.ts';

function isInstalled(name) {
  try {
    return Boolean(createRequire(import.meta.url).resolve(name));
  } catch {
    return false;
  }
}

export const targets = [
  ...[512, 256, 128].map((vectorBits) => ({
    name: `vectors of up to ${vectorBits} bits`,
    options: { backend: 'native', vectorBits },
  })),
  { name: 'WebAssembly', options: { backend: 'portable' } },
  {
    name: 'libtensorflow',
    options: { backend: 'tensorflow' },
    skipReason: isInstalled('@tensorflow/tfjs-node-gpu')
      ? undefined
      : 'its binding is not installed',
  },
  {
    name: 'CUDA',
    options: { backend: 'cuda' },
    skipReason: findGpu() ? undefined : 'needs an NVIDIA GPU',
  },
];

export function randomArray(random, shape) {
  return { shape, values: Float32Array.from({ length: sizeOf(shape) }, () => random.normal()) };
}

/** A function's value, and the gradients of a weighted sum of it for all inputs or those listed. */
export function withGradients(f, inputs, wanted = inputs.keys()) {
  const value = f(...inputs);
  if (!wanted) return { value };
  const chosen = [...wanted];
  const weights = tf.range(0, value.size).mul(1.7).sin().add(0.3).reshape(value.shape);
  const ofChosen = (...some) => f(...inputs.map((input, i) => some[chosen.indexOf(i)] ?? input));
  return {
    value,
    gradients: tf.grads(ofChosen)(
      chosen.map((i) => inputs[i]),
      weights,
    ),
  };
}

/** Each array agrees in type and shape, and in value to a share of its largest element. */
export function expectClose(actual, expected, label, tolerance = 2e-5) {
  const [got, wanted] = [flattenArrays(actual), flattenArrays(expected)];
  expect(got.layout, label).toEqual(wanted.layout);
  wanted.leaves.forEach(({ values }, leaf) => {
    const scale = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const error = values.reduce(
      (most, value, i) => Math.max(most, Math.abs(value - got.leaves[leaf].values[i])),
      0,
    );
    expect
      .soft(error, `${label} ${wanted.layout[leaf]}`)
      .toBeLessThanOrEqual(tolerance * scale + 1e-8);
  });
}
