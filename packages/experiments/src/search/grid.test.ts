import { expect, test } from 'vitest';
import { gridOf } from './grid.ts';
import { searchSpaceSchema } from './space.ts';

const grid = (space) => gridOf(searchSpaceSchema.parse(space));

test('the last dimension changes fastest', () => {
  expect(grid({ b: 'x,y', a: '1,2' }).map(({ a, b }) => b + a)).toEqual(['x1', 'x2', 'y1', 'y2']);
});

test.each([
  ['0..0.3:4', [0, 0.1, 0.2, 0.3]],
  ['-0.1..0.2:4', [-0.1, 0, 0.1, 0.2]],
  ['1e-4..1e-1:log:4', [1e-4, 1e-3, 1e-2, 1e-1]],
  ['16..256:int:log:5', [16, 32, 64, 128, 256]],
  ['1..4:int:log', [1, 2, 3, 4]],
  ['-1..1:int:9', [-1, 0, 1]],
  ['1..6:int:log:5', [1, 2, 4, 6]],
])('%s takes %j', (x, values) => {
  expect(grid({ x }).map(({ x }) => x)).toEqual(values);
});

test('a real range needs a number of points', () => {
  expect(() => grid({ rate: '0.01..1:log' })).toThrow(/of rate.*0\.01\.\.1:log:5/);
});

test('a grid past the limit is refused before it is expanded', () => {
  expect(grid({ a: '1..100:int', b: '0..1:100' })).toHaveLength(10_000);
  expect(() => grid({ a: '1..1e12:int', b: '0..1:1e12' })).toThrow(/1(,000){8} points.*10,000/);
});
