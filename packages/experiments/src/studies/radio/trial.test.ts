import { Random } from '@siglab/core';
import { radioMixtures } from '@siglab/datasets';
import { describe, expect, test, vi } from 'vitest';
import { radioConfigSchema, radioModel } from './config.ts';
import { radioTrial } from './trial.ts';

vi.mock('@siglab/datasets', { spy: true });

const config = radioConfigSchema.parse({
  frames: { trainingSymbols: 32, validation: 8, test: 8 },
  network: { channels: 32, kernel: 16, stride: 8, blocks: 1, units: 2 },
  training: { steps: 1500, batch: 8, learningRate: 5e-3, epochs: 2 },
});

async function run(threads) {
  let model;
  const ignore = () => {};
  const metrics = await radioTrial(config, {
    random: Random.fromSeed(1),
    engine: { backend: 'native', threads },
    progress: ignore,
    log: ignore,
    ranOn: (backend) => expect(backend).toBe('native'),
    saveArray: ignore,
    checkpoint: () => ({ saveIfDue: ignore }),
    saveModel: (bytes) => (model = bytes),
  });
  return { metrics, model };
}

test('a small network separates, to the same bits on one thread or two', async () => {
  const one = await run(1);
  const streams = radioMixtures.mock.calls.map(([, random]) => random.stream('probe').uniform());
  expect(new Set(streams).size, 'training, validation and test streams').toBe(3);
  // The mixture scores 0 dB, with a BER of 0.19.
  expect(one.metrics.siSnrDb).toBeGreaterThan(7);
  expect(one.metrics.ber).toBeLessThan(0.06);
  expect(radioModel.decode(one.model, 'model').config.network).toEqual(config.network);
  expect(await run(2)).toEqual(one);
}, 120_000);

test('a model that names no architecture is the attention network', () => {
  const { signal, network } = config;
  const weights = { parameters: {}, statistics: {} };
  const bytes = radioModel.encode({ config: { signal, network }, weights });
  expect(radioModel.decode(bytes, 'model').config).toMatchObject({
    architecture: 'attention',
    network,
  });
});

describe('an impossible size is refused', () => {
  test.each([
    [{ training: { batch: 4096 }, frames: { trainingSymbols: 65_536 } }, /GB of features \(limit/],
    [{ frames: { trainingSymbols: 8, marginSymbols: 4 } }, /margins leave nothing/],
    [{ architecture: 'unrolled', frames: { trainingSymbols: 2000 } }, /1024 symbols at most/],
    [{ signal: { secondSamplesPerSymbol: 4 } }, /first source is the faster/],
    [{ network: { channels: 0 } }, /channels/],
  ])('%j', (settings, message) => {
    expect(() => radioConfigSchema.parse(settings)).toThrow(message);
  });
});
