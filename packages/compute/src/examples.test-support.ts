/** Kernels that the tests run on every target, each beside the same job in plain loops. */
import { Random } from '@siglab/core';
import { buffer, findGpu, kernel, sum } from './index.ts';

export const targets = [
  ...[512, 256, 128].map((vectorBits) => ({
    name: `vectors of up to ${vectorBits} bits`,
    options: { vectorBits },
  })),
  { name: 'WebAssembly', options: { device: 'portable' } },
  {
    name: 'CUDA',
    options: { device: 'cuda' },
    skipReason: findGpu() ? undefined : 'needs an NVIDIA GPU',
  },
];

export function noise(count, name) {
  const random = Random.fromSeed(7).stream(name);
  return Float32Array.from({ length: count }, () => random.normal());
}

export function worstError(actual, expected) {
  if (actual.length !== expected.length) return Infinity;
  return Array.from(actual).reduce(
    (worst, value, i) => Math.max(worst, Math.abs(value - expected[i])),
    0,
  );
}

export function matrixProduct(rows, inner, columns, type = 'float32') {
  const [a, b, c] = [
    [rows, inner],
    [inner, columns],
    [rows, columns],
  ].map((shape) => buffer(shape, type));
  const product = kernel('matrix product', [rows, columns], (i, j) => {
    c.set(
      [i, j],
      sum([inner], (k) => a.at(i, k).mul(b.at(k, j))),
    );
  });
  const reference = (left, right) =>
    Float64Array.from({ length: rows * columns }, (_, at) => {
      let total = 0;
      for (let k = 0; k < inner; k++)
        total += left[Math.floor(at / columns) * inner + k] * right[k * columns + (at % columns)];
      return total;
    });
  return { a, b, c, product, reference };
}

/** One leapfrog step of the wave equation, fourth order in space. `previous` becomes the next field. */
export function waveStencil(height, width, courantSquared) {
  const weights = [-1 / 12, 4 / 3, -5 / 2, 4 / 3, -1 / 12];
  const [previous, current] = [0, 1].map(() => buffer([height + 4, width + 4]));
  const step = (from, to) =>
    kernel('wave', [height, width], (row, column) => {
      const [z, x] = [row.add(2), column.add(2)];
      const laplacian = weights
        .map((weight, i) =>
          from
            .at(z.add(i - 2), x)
            .add(from.at(z, x.add(i - 2)))
            .mul(weight),
        )
        .reduce((a, b) => a.add(b));
      to.set([z, x], from.at(z, x).mul(2).sub(to.at(z, x)).add(laplacian.mul(courantSquared)));
    });
  const reference = (from, to) => {
    for (let z = 2; z < height + 2; z++) {
      for (let x = 2, at = z * (width + 4) + x; x < width + 2; x++, at++) {
        const terms = weights.map(
          (it, i) => it * (from[at + (i - 2) * (width + 4)] + from[at + i - 2]),
        );
        to[at] = 2 * from[at] - to[at] + courantSquared * terms.reduce((a, b) => a + b);
      }
    }
  };
  return {
    previous,
    current,
    steps: [step(current, previous), step(previous, current)],
    reference,
  };
}
