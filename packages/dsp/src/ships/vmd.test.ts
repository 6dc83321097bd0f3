import { findGpu } from '@siglab/compute';
import { Random } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fft, inverseFft } from '../spectra/fft.ts';
import { emd } from './emd.ts';
import { vmd } from './vmd.ts';

const tone = (cycles, length) =>
  Float64Array.from({ length }, (_, n) => Math.cos(2 * Math.PI * cycles * (n + 0.5)));
const sumOf = (signals) => signals[0].map((_, n) => signals.reduce((sum, it) => sum + it[n], 0));
const gap = (a, b) => Math.hypot(...a.map((value, n) => value - b[n])) / Math.hypot(...b);
const noise = (length, seed) => {
  const random = Random.fromSeed(seed);
  return new Float64Array(length).map(() => random.normal());
};
const oneThread = { threads: 1 };

/** Algorithm 2 of the paper as it is printed: on complex spectra, a mode at a time. */
function asPrinted(signal, { modes, alpha, tau, iterations }) {
  const { length } = signal;
  const spectrum = fft(
    Float64Array.from([...signal, ...signal.toReversed()].flatMap((it) => [it, 0])),
  );
  const frequencyOf = (i) => (i >> 1) / (2 * length);
  const parts = Array.from({ length: modes }, () => new Float64Array(2 * length));
  const centres = parts.map((_, k) => k / (2 * modes));
  let dual = new Float64Array(2 * length);
  for (let step = 0; step < iterations; step++) {
    for (let k = 0; k < modes; k++) {
      const others = sumOf(parts.filter((_, j) => j !== k));
      parts[k] = others.map(
        (other, i) =>
          (spectrum[i] - other + dual[i] / 2) / (1 + alpha * (frequencyOf(i) - centres[k]) ** 2),
      );
      const weighted = (weight) => parts[k].reduce((sum, it, i) => sum + weight(i) * it ** 2, 0);
      centres[k] = weighted(frequencyOf) / weighted(() => 1);
    }
    dual = sumOf(parts).map((total, i) => dual[i] + tau * (spectrum[i] - total));
  }
  const inTime = (part) => {
    const oneSided = Float64Array.from(
      { length: 4 * length },
      (_, i) => (i < 2 ? 1 : 2) * (part[i] ?? 0),
    );
    return inverseFft(oneSided).filter((_, i) => i % 2 === 0 && i < 2 * length);
  };
  const order = [...centres.keys()].sort((a, b) => centres[a] - centres[b]);
  return { centres: order.map((k) => centres[k]), modes: order.map((k) => inTime(parts[k])) };
}

test('VMD follows the printed algorithm, at any length', () => {
  const cases = [fc.integer({ min: 40, max: 256 }), fc.constantFrom(0, 0.2), fc.nat()];
  fc.assert(
    fc.property(...cases, (length, tau, seed) => {
      const settings = { modes: 3, alpha: 300, tau, iterations: 23, tolerance: 0 };
      const signal = noise(length, seed);
      const [[ours], truth] = [vmd([signal], settings, oneThread), asPrinted(signal, settings)];
      truth.modes.forEach((mode, k) => {
        expect(ours.modes[k]).toHaveLength(length);
        expect(gap(ours.modes[k], mode)).toBeLessThan(1e-4);
        expect(ours.centres[k]).toBeCloseTo(truth.centres[k], 5);
      });
    }),
    { seed: 1, numRuns: 6 },
  );
});

test.for(['native', 'cuda'])(
  'on %s, each segment of a batch stops at its own tones',
  (device, { skip }) => {
    skip(device === 'cuda' && !findGpu(), 'needs an NVIDIA GPU');
    const length = 251;
    const rates = [
      [10, 90, 200],
      [40, 60, 130],
    ].map((all) => all.map((halfCycles) => halfCycles / (2 * length)));
    const tones = rates.map((all) => all.map((rate) => tone(rate, length)));
    const signals = [...tones.map(sumOf), new Float64Array(length)];
    const results = vmd(signals, { modes: 3, alpha: 500 }, { device });
    tones.forEach((parts, s) =>
      parts.forEach((part, k) => {
        expect(results[s].centres[k]).toBeCloseTo(rates[s][k], 5);
        expect(gap(results[s].modes[k], part)).toBeLessThan(1e-3);
      }),
    );
    expect(results[2].modes.flatMap((mode) => [...mode]).every((it) => it === 0)).toBe(true);
    expect(new Set(results.map(({ iterations }) => iterations)).size).toBe(3);
  },
);

test('VMD names a setting or a signal that it cannot use', () => {
  expect(() => vmd([noise(9, 1)], { modes: 0, alpha: 1 })).toThrow('1 to 32 modes, not 0');
  expect(() => vmd([noise(9, 1), noise(8, 1)], { modes: 2, alpha: 1 })).toThrow('one length');
  expect(() => vmd([Float32Array.of(1, NaN)], { modes: 2, alpha: 1 })).toThrow('NaN');
});

test('EMD parts a fast tone, a slow one and a trend, which add up to the signal', () => {
  const trend = Float64Array.from({ length: 2000 }, (_, n) => 1 + n / 2000);
  const parts = [trend, tone(0.007, 2000), tone(0.06, 2000)];
  const modes = emd(sumOf(parts), 3);
  const inner = (signal) => signal.subarray(400, -400);
  parts.forEach((part, k) => expect(gap(inner(modes[k]), inner(part))).toBeLessThan(0.05));
  expect(gap(sumOf(modes), sumOf(parts))).toBeLessThan(1e-12);
  expect(emd(trend, 2)).toEqual([trend, new Float64Array(2000)]);
});
