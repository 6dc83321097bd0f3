import { Random } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitToMixture, inOrderOf, siSnrDb } from './signals.ts';

const tone = (cycles, phase = 0) =>
  new Float32Array(64).map((_, at) =>
    Math.cos((2 * Math.PI * cycles * (at >> 1)) / 32 + phase - (at % 2) * (Math.PI / 2)),
  );
const plus = (a, b, gain = 1) => a.map((value, at) => value + gain * b[at]);
const silence = new Float32Array(64);

test('SI-SNR forgives a complex gain, and not a flipped Q', () => {
  expect(siSnrDb(plus(tone(1, 2), tone(5), 0.1), plus(silence, tone(1), 3))).toBeCloseTo(20, 4);
  expect(siSnrDb(tone(-1), tone(1))).toBe(-100);
  expect([siSnrDb(silence, tone(1)), siSnrDb(tone(1), silence)]).toEqual([-100, -100]);
  expect(siSnrDb(tone(1), tone(1))).toBe(100);
});

test("fitting undoes any invertible map of each output's I and Q, and leaves the noise out", () => {
  const sources = [tone(1), plus(tone(2), tone(1), 0.3)];
  const mixture = plus(plus(...sources), tone(7), 0.5);
  const holds = (seed) => {
    const random = Random.fromSeed(seed);
    const outputs = sources.map((source) => {
      const [own, other] = [[random.uniform(1, 9), random.uniform(-9, -1)], random.uniform()];
      return source.map((value, at) => own[at % 2] * value + other * source[at ^ 1]);
    });
    const errors = fitToMixture(outputs, mixture).flatMap((fit, i) => [
      ...plus(fit, sources[i], -1),
    ]);
    expect(Math.hypot(...errors)).toBeLessThan(1e-5);
  };
  fc.assert(fc.property(fc.nat(), holds), { seed: 1, numRuns: 20 });
});

test('a silent output stays silent, and twin outputs share the mixture', () => {
  expect(Math.hypot(...fitToMixture([silence, tone(1)], tone(1))[0])).toBe(0);
  expect(fitToMixture([tone(1), tone(1)], tone(1))[0][0]).toBeCloseTo(0.5, 5);
});

test('estimates are put in the order of their targets', () => {
  const [a, b, c] = [tone(1), tone(2), tone(3)];
  expect(inOrderOf([a, b, c], [c, a, b])).toEqual([a, b, c]);
});
