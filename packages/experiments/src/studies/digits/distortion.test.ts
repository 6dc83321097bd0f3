import { Random } from '@siglab/core';
import { loadDigits } from '@siglab/datasets';
import { expect, test } from 'vitest';
import { withCopies } from './distortion.ts';

const originals = loadDigits('generated', [4]).splits[0].exemplars.slice(0, 50);
const context = { random: Random.fromSeed(1), progress: async () => {} };
const total = (values) => values.reduce((sum, value) => sum + value, 0);

/** For each copy, the ink that moved and the ink in all, as shares of its original's. */
async function changes(distortion) {
  const [pool] = await withCopies([originals], { copies: 1, distortion }, context);
  expect(pool.slice(0, 50)).toEqual(originals);
  return originals.map((image, index) => ({
    moved: total(image.map((ink, at) => Math.abs(ink - pool[50 + index][at]))) / total(image),
    kept: total(pool[50 + index]) / total(image),
  }));
}

test('with no distortion, a copy lies where its original does', async () => {
  for (const { moved } of await changes(0)) expect(moved).toBeLessThan(0.03);
});

test('a distorted copy moves the ink and keeps its amount', async () => {
  const all = await changes(1);
  expect(total(all.map(({ moved }) => moved)) / 50).toBeGreaterThan(0.15);
  for (const { kept } of all) expect(Math.abs(kept - 1)).toBeLessThan(0.3);
});
