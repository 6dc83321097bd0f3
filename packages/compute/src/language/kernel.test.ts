import { expect, test } from 'vitest';
import { buffer, kernel, sum } from '../index.ts';
import { signatureOf } from './traversal.ts';

const [x, y] = [buffer([8]), buffer([8])];

test.for([
  [(i) => y.set([i], x.at(i.add(1))), 'Index 0 runs from 1 to 8, outside a buffer of [8].'],
  [(i) => y.set([i], x.at(i, i)), 'A buffer of [8] was given 2 indices.'],
  [(i) => y.set([i], x.at(i).add(i)), 'Expected float32, but got index.'],
  [
    (i) =>
      y.set(
        [i],
        sum([0], (j) => x.at(j)),
      ),
    'Each extent of [0] must be a whole number',
  ],
  [(i) => y.set([i], sum([8], (j) => j).as('float32')), 'type index cannot be reduced'],
  [(i) => y.set([i.mul(0.5)], 1), '0.5 is not an index.'],
  [
    (i) =>
      y.set(
        [i],
        sum([8], (j) => (y.set([j], 0), x.at(j))),
      ),
    'stores nothing',
  ],
])('a faulty description is refused before anything is compiled: %$', ([describe, message]) => {
  expect(() => kernel('faulty', [8], describe)).toThrow(message);
});

test('kernels share a signature exactly when they differ only in their buffers', () => {
  const scaled = (from, to, factor, shift = 0) =>
    signatureOf(kernel('scale', [7], (i) => to.set([i], from.at(i.add(shift)).mul(factor))));
  expect(scaled(x, y, 2)).toBe(scaled(y, x, 2));
  expect(
    new Set([scaled(x, y, 2), scaled(x, y, 3), scaled(x, y, 2, 1), scaled(x, x, 2)]).size,
  ).toBe(4);
});
