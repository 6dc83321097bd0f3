import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { tSne } from './t-sne.ts';

const distance = (map, i, j) =>
  Math.hypot(map[2 * i] - map[2 * j], map[2 * i + 1] - map[2 * j + 1]);

test.for([1e-3, 1, 1e3])('clusters in ten dimensions come apart, at a scale of %d', (scale) => {
  const random = Random.fromSeed(0);
  const points = Array.from({ length: 60 }, (_, at) =>
    new Float32Array(10).map((_, axis) => scale * (random.normal() + (axis === at % 3 ? 8 : 0))),
  );
  const map = tSne(points, random, 10);
  for (const i of points.keys()) {
    const byDistance = [...points.keys()].sort((a, b) => distance(map, i, a) - distance(map, i, b));
    expect(byDistance.slice(0, 10).map((j) => j % 3)).toEqual(Array(10).fill(i % 3));
  }
});

test.for([1, 2, 5])('%d equal points get finite places', (count) => {
  const map = tSne(Array(count).fill(new Float32Array(3)), Random.fromSeed(0));
  expect(map.every(Number.isFinite)).toBe(true);
});
