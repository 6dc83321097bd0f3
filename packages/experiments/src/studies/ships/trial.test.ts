import { expect, test } from 'vitest';
import { runTrial } from '../../index.ts';
import { ships } from './index.ts';

const small = {
  fleet: { vessels: [100, 100], passes: 1, seconds: 4, seed: 7 },
  features: { decomposition: 'none', kind: 'demon', highHz: 2000, segmentSeconds: 1, bins: 64 },
  network: { channels: [16], kernels: [5], pools: [2], attention: [], dropout: 0 },
  loss: { kind: 'tuned', betas: [0.9, 1], qs: [0.5] },
  innerFolds: 2,
  stretch: 0,
  training: { steps: 150, learningRate: 0.02, epochs: 1 },
};

test('with shuffled labels the whole pipeline scores at chance, unless the split leaks', async () => {
  const recallWith = async (settings) => {
    const { outcome } = await runTrial(ships, { settings: { ...small, ...settings }, threads: 1 });
    expect([0.9, 1]).toContain(outcome.metrics.beta);
    return outcome.metrics.meanRecall;
  };
  // Forty vessels are tested, so chance is 0.5 with a standard error below 0.08.
  expect(Math.abs((await recallWith({ shuffleLabels: true })) - 0.5)).toBeLessThan(0.16);
  expect(await recallWith({ shuffleLabels: true, split: 'segment' })).toBeGreaterThan(0.66);
  expect(await recallWith({})).toBeGreaterThan(0.66);
});
