import fc from 'fast-check';
import { expect, test } from 'vitest';
import { axis, boundsOf } from './indexing.ts';
import { constant } from './operators.ts';
import { substitution } from './rewriting.ts';

const small = fc.integer({ min: -9, max: 9 });
const positive = fc.integer({ min: 1, max: 12 });
const step = fc.oneof(
  fc.tuple(fc.constantFrom('add', 'mul', 'addAxis'), small),
  fc.tuple(fc.constantFrom('div', 'mod', 'clamp'), positive),
);
const onNumbers = {
  add: (x, n) => x + n,
  mul: (x, n) => x * n,
  addAxis: (x, n, j) => x + n * j,
  div: (x, n) => Math.floor(x / n),
  mod: (x, n) => x - n * Math.floor(x / n),
  clamp: (x, n) => Math.min(n - 1, Math.max(0, x)),
};

test('simplified index arithmetic keeps its value and stays within its bounds', () => {
  const property = fc.property(fc.array(step, { maxLength: 6 }), (steps) => {
    const [i, j] = [axis(7), axis(4)];
    const index = steps.reduce((x, [op, n]) => (op === 'addAxis' ? x.add(j.mul(n)) : x[op](n)), i);
    const [low, high] = boundsOf(index);
    for (let at = 0; at < 28; at++) {
      const point = [at % 7, Math.floor(at / 7)];
      const expected = steps.reduce((x, [op, n]) => onNumbers[op](x, n, point[1]), point[0]);
      const { value } = substitution([i, j].map((it, k) => [it, constant(point[k], 'index')]))(
        index,
      );
      expect([value - expected === 0, low <= expected, expected <= high]).toEqual([
        true,
        true,
        true,
      ]);
    }
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});
