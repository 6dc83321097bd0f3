import { Random } from '@siglab/core';
import { radioMixtures, radioSignalSchema } from '@siglab/datasets';
import { expect, test } from 'vitest';
import { evaluate, fitted, framesAtOnce, unseparated } from './evaluation.ts';

const signal = radioSignalSchema.parse({ modulations: ['QPSK', '16QAM'], protocol: 'blind' });
const frames = { signal, snrDb: 20, count: framesAtOnce - 3, random: Random.fromSeed(1) };
const truth = radioMixtures({ ...signal, symbols: 256, snrDb: 20 }, frames.random, 0, framesAtOnce);
const size = 256 * 8 * 2;

/** A separator that outputs the true sources, swapped in odd frames, and then distorted. */
const oracle = (distort) =>
  fitted(async (mixtures) =>
    [0, 1].map((output) => ({
      shape: mixtures.shape,
      values: mixtures.values.map((_, at) => {
        const frame = Math.floor(at / size);
        const start = (2 * frame + ((output + frame) % 2)) * size;
        return distort(truth.sources.values.subarray(start, start + size), at % size, output);
      }),
    })),
  );

test('order, gain, a quarter turn and a flipped Q cost nothing', async () => {
  const distort = (source, at, output) =>
    (output ? 9 * source[at ^ 1] : source[at]) * (at % 2 ? -1 : 1);
  const { metrics, constellations } = await evaluate(oracle(distort), frames);
  expect(metrics.siSnrDb).toBeGreaterThan(45);
  expect(metrics.ber).toBe(0);
  expect(constellations[0].shape).toEqual([4 * 240, 2]);
  expect(constellations[0].values.every((x) => Math.abs(Math.abs(x) - Math.SQRT1_2) < 0.03)).toBe(
    true,
  );
});

test('a shift of one symbol is not forgiven', async () => {
  const { metrics } = await evaluate(
    oracle((source, at) => source[(at + 16) % size]),
    frames,
  );
  expect(metrics.siSnrDb).toBeLessThan(-10);
  expect(metrics.ber).toBeGreaterThan(0.35);
});

test('one source alone has the textbook BER of QPSK', async () => {
  // The other source is 60 dB down, so half of its bits are wrong.
  const lone = radioSignalSchema.parse({ amplitudes: [1, 1e-3] });
  const { metrics } = await evaluate(unseparated, {
    ...frames,
    signal: lone,
    snrDb: -10 * Math.log10(8),
    count: 100,
  });
  // Eight samples a symbol make Es/N0 one, so the BER is Q(1).
  expect(Math.abs(metrics.ber - (0.158655 + 0.5) / 2)).toBeLessThan(0.005);
});

test("the mixture's SI-SNR is each source's power over all the rest", async () => {
  const noise = 1.64 / 100;
  const expected = 5 * Math.log10((1 / (0.64 + noise)) * (0.64 / (1 + noise)));
  const { metrics } = await evaluate(unseparated, { ...frames, count: 60 });
  expect(Math.abs(metrics.siSnrDb - expected)).toBeLessThan(0.2);
});
