import { Random } from '@siglab/core';
import { radioMixtures } from '@siglab/datasets';
import { decide, modulate } from '@siglab/dsp';
import { expect, test } from 'vitest';
import { radioConfigSchema } from '../config.ts';
import { evaluate } from '../evaluation.ts';
import { receivers } from './index.ts';

async function berOf(method, signal, snrDb, seed = 11) {
  const config = radioConfigSchema.parse({ method, signal: { protocol: 'blind', ...signal } });
  const random = Random.fromSeed(seed);
  const receiver = receivers[method](config, { random });
  return (await evaluate(receiver, { signal: config.signal, snrDb, count: 8, random })).metrics.ber;
}

test('with the sources at right angles, the joint detector meets the closed form of BPSK', async () => {
  const config = radioConfigSchema.parse({
    signal: { modulations: ['BPSK', 'BPSK'], amplitudes: [1, 1] },
  });
  const random = Random.fromSeed(12);
  const [link] = radioMixtures({ ...config.signal, symbols: 8, snrDb: 0 }, random, 0, 1).links[0];
  const links = [0, Math.PI / 2].map((phaseRadians) => ({
    ...link,
    channel: { ...link.channel, phaseRadians },
  }));
  const sent = links.map(() => Int32Array.from({ length: 4012 }, () => random.integer(2)));
  const [one, other] = links.map((it, at) => {
    const waveform = new Float32Array(2 * 8 * 4000);
    modulate(sent[at], it, waveform);
    return waveform;
  });
  // Eb/N0 = 2, so the BER is Q(2).
  const noisePower = 4;
  const values = one.map((it, at) => it + other[at] + Math.sqrt(noisePower / 2) * random.normal());
  const [pair] = receivers
    .joint(config)
    .separateKnowing({ shape: [1, 32_000, 2], values }, [{ links, noisePower }]);
  const wrong = pair.flatMap(({ points }, at) =>
    [...decide(points, 'BPSK')].filter((it, k) => it !== sent[at][k + 6]),
  );
  expect(wrong.length / 8000).toBeCloseTo(0.02275, 2);
});

test('the searches come close to the bound, and cancellation does not', async () => {
  const bound = await berOf('joint', {}, 8);
  expect(bound).toBeGreaterThan(0);
  expect(await berOf('blind', {}, 8)).toBeLessThan(1.5 * bound);
  expect(await berOf('psp', {}, 8)).toBeLessThan(2 * bound);
  expect(await berOf('particles', {}, 8)).toBeLessThan(3 * bound);
  expect(await berOf('sic', {}, 8)).toBeGreaterThan(5 * bound);
});

test('the blind receiver does not exchange two sources where their delays and phases meet', async () => {
  // In this seed's first frame, tracks that cross over leave no more residual than the true ones.
  expect(await berOf('blind', { modulations: ['BPSK', 'BPSK'] }, 10, 9100)).toBeLessThan(2e-3);
});

test('cancellation works when one source is far the stronger', async () => {
  expect(await berOf('sic', { amplitudes: [1, 0.25] }, 22)).toBe(0);
});

test.each([
  ['an echo', { echoDb: -15 }],
  ['phase noise and unequal rates', { phaseNoiseRadians: 0.02, secondSamplesPerSymbol: 10 }],
  [
    'unlike modulations apart in frequency',
    { modulations: ['8PSK', 'BPSK'], offsetGapCyclesPerSymbol: 0.05 },
  ],
])('the bound and the blind receiver see through %s', async (_, signal) => {
  expect(await berOf('joint', signal, 22)).toBeLessThan(5e-4);
  expect(await berOf('blind', signal, 22)).toBeLessThan(1e-3);
});
