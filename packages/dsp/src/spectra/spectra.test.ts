import { Random } from '@siglab/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fft, inverseFft, inverseRealFft, powerOf, realFft } from './fft.ts';
import { windowedSinc } from './fir.ts';
import { resample, Resampler } from './resampler.ts';

const noise = (length, seed = 1) => {
  const random = Random.fromSeed(seed);
  return Float64Array.from({ length }, () => random.normal());
};
const largestGap = (a, b) => {
  expect(a.length).toBe(b.length);
  return a.reduce((gap, value, i) => Math.max(gap, Math.abs(value - b[i])), 0);
};
const tone = (hz, rateHz, length) =>
  Float32Array.from({ length }, (_, n) => Math.sin((2 * Math.PI * hz * n) / rateHz));

function bySum(signal) {
  const length = signal.length / 2;
  const spectrum = new Float64Array(signal.length);
  for (let k = 0; k < length; k++) {
    for (let n = 0; n < length; n++) {
      const angle = (-2 * Math.PI * k * n) / length;
      spectrum[2 * k] += signal[2 * n] * Math.cos(angle) - signal[2 * n + 1] * Math.sin(angle);
      spectrum[2 * k + 1] += signal[2 * n] * Math.sin(angle) + signal[2 * n + 1] * Math.cos(angle);
    }
  }
  return spectrum;
}

describe.each([1, 2, 3, 4, 6, 8, 15, 32, 64, 97, 100])('transforms of length %i', (length) => {
  test('a complex one is its defining sum, and is undone', () => {
    const signal = noise(2 * length);
    expect(largestGap(fft(signal), bySum(signal))).toBeLessThan(1e-10);
    expect(largestGap(inverseFft(fft(signal)), signal)).toBeLessThan(1e-12);
  });

  test('a real one is half of that sum, and is undone', () => {
    const signal = noise(length);
    const whole = bySum([...signal].flatMap((value) => [value, 0]));
    const half = whole.slice(0, 2 * Math.floor(length / 2) + 2);
    expect(largestGap(realFft(signal), half)).toBeLessThan(1e-10);
    expect(largestGap(inverseRealFft(half, length), signal)).toBeLessThan(1e-10);
  });
});

test('a low-pass filter meets its design', () => {
  const { reach, at } = windowedSinc({ cutoff: 0.2, transition: 0.04 });
  const taps = Float64Array.from({ length: 2 * reach + 1 }, (_, n) => at(n - reach));
  const gains = powerOf(realFft(taps, 1000));
  expect(Math.max(...gains.slice(0, 181).map((it) => Math.abs(it - 1)))).toBeLessThan(2e-3);
  expect(10 * Math.log10(Math.max(...gains.slice(220)))).toBeLessThan(-68);
});

describe('resampling', () => {
  test.each([
    [52734, 16000],
    [48000, 8000],
    [8000, 11025],
  ])('a tone from %i Hz to %i Hz keeps its phase and level', (fromHz, toHz) => {
    const output = resample(tone(3000, fromHz, fromHz), { fromHz, toHz });
    const inner = (signal) => signal.subarray(50, -50);
    expect(largestGap(inner(output), inner(tone(3000, toHz, toHz)))).toBeLessThan(2e-3);
  });

  test('what would alias is removed, and an offset makes no click', () => {
    const rates = { fromHz: 44100, toHz: 8000 };
    const aliases = resample(tone(5000, 44100, 9000), rates).subarray(50, -50);
    expect(Math.max(...aliases)).toBeLessThan(1e-3);
    const flat = resample(new Float32Array(441).fill(3), rates);
    expect(largestGap(flat, new Float32Array(80).fill(3))).toBeLessThan(1e-6);
  });

  test('the cuts between blocks change nothing', () => {
    const signal = noise(700);
    const cuts = fc.array(fc.nat(700), { maxLength: 8 });
    fc.assert(
      fc.property(fc.integer({ min: 20, max: 3000 }), cuts, (toHz, places) => {
        const resampler = new Resampler({ fromHz: 1000, toHz });
        const edges = [0, ...places.toSorted((a, b) => a - b), 700];
        const parts = edges.slice(1).map((end, i) => resampler.push(signal.slice(edges[i], end)));
        const output = [...parts, resampler.finish()].flatMap((part) => [...part]);
        expect(output).toEqual([...resample(signal, { fromHz: 1000, toHz })]);
      }),
      { seed: 1, numRuns: 30 },
    );
  });
});
