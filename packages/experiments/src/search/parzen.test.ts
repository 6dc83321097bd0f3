import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { axesOf } from './axis.ts';
import { ParzenDensity } from './parzen.ts';
import { searchSpaceSchema } from './space.ts';

test('the density integrates to one, and draws follow it', () => {
  const axes = axesOf(searchSpaceSchema.parse({ kind: 'a,b', x: '0..1' }));
  const centres = [
    [0.25, 0.02],
    [0.75, 0.6],
  ];
  const density = new ParzenDensity(axes, centres, [0.3, 0.15], (rank) => 3 - 2 * rank);
  const random = Random.fromSeed(1);
  const draws = Array.from({ length: 20_000 }, () => density.draw(random));
  let total = 0;
  for (const kind of [0.25, 0.75]) {
    for (const start of [0, 0.25, 0.5, 0.75]) {
      const heights = Array.from({ length: 250 }, (_, at) =>
        density.at([kind, start + (at + 0.5) / 1000]),
      );
      const chance = heights.reduce((a, b) => a + b) / 1000 / 2;
      const inside = draws.filter(([k, x]) => k === kind && x >= start && x < start + 0.25);
      expect(Math.abs(inside.length / draws.length - chance)).toBeLessThan(0.01);
      total += chance;
    }
  }
  expect(total).toBeCloseTo(1, 5);
});
