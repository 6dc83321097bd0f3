import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { realFft } from './fft.ts';
import { inverseRealFfts, spectrumOf } from './many-ffts.ts';

// Each radix, an odd length, a prime for a chirp, and two for matrices.
test.each([2, 21, 262, 640, 2 * 17 * 19])(
  'kernels transform %i samples as fft.js does, and back',
  (length) => {
    const random = Random.fromSeed(length);
    const signal = Float64Array.from({ length }, (_, n) => n && random.normal());
    const [shape, expected] = [{ length, type: 'float64' }, realFft(signal)];
    const { re, im, power } = spectrumOf(signal, expected.length / 2, 'float64');
    const gaps = re.map((_, k) => Math.hypot(re[k] - expected[2 * k], im[k] - expected[2 * k + 1]));
    expect(Math.max(...gaps)).toBeLessThan(1e-11);
    expect(power[1]).toBeCloseTo(expected[2] ** 2 + expected[3] ** 2, 8);

    const errors = [];
    inverseRealFfts(
      { ...shape, count: 3 },
      (i, bins) => {
        bins.re.set(re.map((it) => i * it));
        bins.im.set(im.map((it) => i * it));
      },
      (i, samples) => errors.push(...samples.map((it, n) => Math.abs(it - i * signal[n]))),
    );
    expect(errors).toHaveLength(3 * length);
    expect(Math.max(...errors)).toBeLessThan(1e-12);
  },
);
