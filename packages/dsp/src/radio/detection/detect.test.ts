import { Random } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { constellations } from '../constellation.ts';
import { meanPower } from '../model/baseband.ts';
import { plainResponse } from '../model/response.ts';
import { addWaveform, portionOf, steadySource } from '../model/source.ts';
import { detect, detectBackward } from './detect.ts';
import { beam, particles, trellis } from './selection.ts';

/** Two sources of so many symbols each, and their sum with noise. */
function mixture(seed, modulations, count, noisePower, period = 2) {
  const random = Random.fromSeed(seed);
  const sources = modulations.map((modulation, at) => {
    const steady = steadySource({
      modulation,
      response: plainResponse(0.35),
      time: random.uniform(0, 2),
      period: at === 0 ? 2 : period,
      amplitude: at === 0 ? 1 : 0.8,
      phase: random.uniform(0, 7),
      radiansPerSymbol: random.uniform(-0.05, 0.05),
    });
    const alphabet = constellations[modulation].points.length / 2;
    const symbols = Int32Array.from({ length: count }, () => random.integer(alphabet));
    return { ...portionOf(steady, 0, count), symbols };
  });
  const values = new Float64Array(4 * count).map(() => Math.sqrt(noisePower / 2) * random.normal());
  const signal = { start: 0, values };
  for (const source of sources) addWaveform(signal, source);
  return { signal, sources };
}

function misfit(signal, sources) {
  const rest = { ...signal, values: signal.values.slice() };
  for (const source of sources) addWaveform(rest, source, -1);
  return meanPower(rest.values);
}

const wrongIn = (found, sent) =>
  found.flatMap(({ symbols }, at) =>
    [...symbols].slice(8, -8).filter((symbol, k) => symbol !== sent[at].symbols[k + 8]),
  ).length;

test('a beam wide enough finds what trying every sequence finds', () => {
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      // Symbols 12 to 16 of each source are the last that touch these samples, and the rest are
      // known.
      const { signal, sources } = mixture(seed, ['BPSK', 'BPSK'], 17, 1.5);
      const withBits = (bits) =>
        sources.map((source, at) => ({
          ...source,
          symbols: source.symbols.map((it, k) => (k < 12 ? it : (bits >> (5 * at + k - 12)) & 1)),
        }));
      const short = { start: 18, values: signal.values.subarray(36, 44) };
      const costs = Array.from({ length: 1024 }, (_, bits) => misfit(short, withBits(bits)));
      const found = detect(short, sources, {
        span: { from: 24, to: 34 },
        noisePower: 1.5,
        anchored: true,
        selection: beam(1024, { margin: 60 }),
      });
      expect(misfit(short, found.sources)).toBeCloseTo(Math.min(...costs), 5);
    }),
    { seed: 1, numRuns: 4 },
  );
});

test.each([
  ['beam', () => beam(32), detect, 2],
  ['beam, backward', () => beam(32), detectBackward, 2],
  ['beam, at unequal rates', () => beam(32), detect, 2.5],
  ['trellis', () => trellis(8), detect, 2],
  ['particle filter', () => particles(200, Random.fromSeed(1)), detect, 2],
])('a %s recovers QPSK and 16QAM from little noise', (_, selection, direction, period) => {
  const { signal, sources } = mixture(3, ['QPSK', '16QAM'], 120, 0.003, period);
  const blank = sources.map((source) => ({ ...source, symbols: source.symbols.map(() => 0) }));
  const detection = { span: { from: 0, to: 240 }, noisePower: 0.003, selection: selection() };
  const found = direction(signal, blank, detection);
  expect(wrongIn(found.sources, sources)).toBe(0);
  expect(found.evidence).toBeGreaterThan(100);
});

test('a guide keeps even the narrowest beam on the right path', () => {
  const { signal, sources } = mixture(5, ['16QAM', '16QAM'], 120, 0.002);
  const detection = { span: { from: 0, to: 240 }, noisePower: 0.002, selection: beam(1) };
  expect(wrongIn(detect(signal, sources, detection).sources, sources)).toBeGreaterThan(10);
  expect(wrongIn(detect(signal, sources, { ...detection, guided: true }).sources, sources)).toBe(0);
});

test('symbols fitted to noise give no evidence', () => {
  const { sources } = mixture(7, ['QPSK', 'QPSK'], 120, 0);
  const random = Random.fromSeed(8);
  const signal = { start: 0, values: new Float64Array(480) };
  // Gaussian symbols, in the same pulses.
  for (const source of sources) {
    for (let k = 0; k < 120; k++) {
      const one = { ...portionOf(source, k, k + 1), modulation: 'QPSK' };
      addWaveform(signal, { ...one, symbols: Int32Array.of(0) }, random.normal() * Math.SQRT1_2);
      addWaveform(signal, { ...one, symbols: Int32Array.of(1) }, random.normal() * Math.SQRT1_2);
    }
  }
  const detection = { span: { from: 0, to: 240 }, noisePower: 0.1, selection: beam(64) };
  expect(detect(signal, sources, detection).evidence).toBeLessThan(0);
});
