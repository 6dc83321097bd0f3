import { Random } from '@siglab/core';
import { loadDigits } from '@siglab/datasets';
import { initialise } from '@siglab/nn';
import { expect, test } from 'vitest';
import { digitsSchema } from './config.ts';
import { stack } from './overlays.ts';
import { separateMixture, separatorOf } from './separator.ts';

const config = digitsSchema.parse({ gated: { channels: 4, blocks: 1 } });
const [three, eight] = loadDigits('generated', [3, 8]).splits.map(({ test }) => test[0]);
const sum = three.map((ink, at) => ink + eight[at]);
const weights = initialise(separatorOf(config), stack([sum]), Random.fromSeed(1));

async function surplusOf(mixture) {
  const [first, second] = await separateMixture({ config, weights }, mixture);
  expect(Math.min(...first, ...second)).toBeGreaterThan(-1e-6);
  expect(Math.max(...first, ...second)).toBeLessThan(1 + 1e-6);
  return mixture.map((ink, at) => first[at] + second[at] - ink);
}

test('even untrained, it gives two possible digits that add up to the mixture', async () => {
  expect(Math.max(...(await surplusOf(sum)).map(Math.abs))).toBeLessThan(1e-6);
});

test('it may add hidden ink to a flattened overlay, but only under ink that shows', async () => {
  const surplus = await surplusOf(sum.map((ink) => Math.min(1, ink)));
  expect(Math.max(...surplus)).toBeGreaterThan(0.1);
  expect(surplus.filter((ink, at) => ink < -1e-6 || (sum[at] === 0 && ink !== 0))).toHaveLength(0);
});
