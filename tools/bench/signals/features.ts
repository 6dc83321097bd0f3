import { Random } from '@siglab/core';
import { fleetPasses, fleetSchema, passingShip } from '@siglab/datasets';
import {
  analyseDemon,
  demonGram,
  emd,
  powerSpectrum,
  resample,
  rowsOf,
  shipFeatures,
  shipFeatureSettings,
  threeHalvesSpectrum,
  tracesFrom,
} from '@siglab/dsp';
import type { Input, Job, Jobs, Peer } from './job.ts';

/** [channels, samples] of a passing ship. */
export function audio(seconds: number, sampleRateHz: number, channels = 1): () => Input {
  const [pass] = fleetPasses(fleetSchema.parse({ vessels: [3, 3] }));
  const heard = (_: unknown, seed: number) =>
    passingShip(pass, { seconds, sampleRateHz }, Random.fromSeed(seed));
  return () => tracesFrom(Array.from({ length: channels }, heard));
}

const scipy = (call: string, settings: object, tolerance = 1e-3): Peer => ({
  name: 'SciPy',
  call: `features.${call}`,
  settings,
  tolerance,
});

const resampling = (seconds: number, channels: number, fromHz: number, toHz: number): Job => ({
  input: audio(seconds, fromHz, channels),
  work: (input) => rowsOf(input).map((channel) => resample(channel, { fromHz, toHz })),
  peer: scipy('resample', { fromHz, toHz }),
});

const averages = { power: powerSpectrum, three_halves: threeHalvesSpectrum };

const spectra = (kind: keyof typeof averages, input: () => Input, frameLength: number): Job => ({
  input,
  work: (channels, threads) =>
    rowsOf(channels).map((channel) => averages[kind](channel, { frameLength }, { threads })),
  peer: scipy(kind, { frameLength }),
});

function segments(seconds: number, sampleRateHz: number, changes: object, repeats = 1): Job {
  const settings = shipFeatureSettings.parse(changes);
  const call = settings.kind === 'logMel' ? 'log_mel' : 'envelope_spectra';
  return {
    input: audio(seconds, sampleRateHz),
    async work({ values }) {
      const blocks = Array.from({ length: repeats }, () => values);
      return [(await shipFeatures({ sampleRateHz, blocks }, settings)).values];
    },
    peer: scipy(call, { ...settings, sampleRateHz, repeats }),
  };
}

function streamOf(input: Input, sampleRateHz: number) {
  const [channels, samples] = input.shape;
  return { sampleRateHz, channels, samples, blocks: () => [rowsOf(input)] };
}

const gram = (seconds: number, sampleRateHz: number, channels: number): Job => ({
  input: audio(seconds, sampleRateHz, channels),
  work: (input) => demonGram(streamOf(input, sampleRateHz)).rows.flatMap(({ powers }) => powers),
  // Each side puts its own random noise in place of tones.
  peer: scipy('demon_gram', { sampleRateHz }, 0.15),
});

/** No library estimates a propeller. */
const propeller = (seconds: number, sampleRateHz: number): Job => ({
  input: audio(seconds, sampleRateHz),
  work: (input) => [analyseDemon(streamOf(input, sampleRateHz)).spectrum.power],
});

const sifting = (seconds: number, modes: number): Job => ({
  input: audio(seconds, 8000),
  work: ({ values }) => emd(values, modes),
  peer: scipy('emd', { modes }),
});

const [logMel, demon] = [{ kind: 'logMel' }, { kind: 'demon', decomposition: 'none' }];

export const features: Jobs = {
  'resample-1s': resampling(1.001, 1, 48_000, 8000),
  'resample-24x5s': resampling(5.003, 24, 52_734, 16_000),
  'power-1s': spectra('power', audio(1, 8001), 256),
  'power-100x3s': spectra('power', audio(3, 32_001, 100), 3000),
  'three-halves-1s': spectra('three_halves', audio(1, 8001), 256),
  'three-halves-100x3s': spectra('three_halves', audio(3, 32_001, 100), 3000),
  'log-mel-1': segments(4, 32_000, logMel),
  'log-mel-200': segments(40, 52_734, logMel, 20),
  'demon-1': segments(4, 32_000, demon),
  'demon-200': segments(40, 44_100, demon, 20),
  'fused-1': segments(4, 32_000, {}),
  'fused-200': segments(40, 52_734, {}, 20),
  'fused-hour': segments(40, 52_734, {}, 90),
  'demon-gram-5s': gram(5, 11_025, 1),
  'demon-gram-2x121s': gram(121, 44_100, 2),
  'propeller-5s': propeller(5, 11_025),
  'propeller-121s': propeller(121, 44_100),
  'emd-1001': sifting(1001 / 8000, 4),
  'emd-200001': sifting(200_001 / 8000, 7),
};
