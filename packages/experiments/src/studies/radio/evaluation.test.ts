import { Random } from '@siglab/core';
import { radioMixtures, radioSignalSchema } from '@siglab/datasets';
import { constellations } from '@siglab/dsp';
import { expect, test } from 'vitest';
import { evaluate, framesAtOnce } from './evaluation.ts';
import { scoreFrame } from './scoring.ts';
import { fitted, rowsOf, unseparated } from './separator.ts';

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
  const { metrics, constellations: plotted } = await evaluate(oracle(distort), frames);
  expect(metrics.siSnrDb).toBeGreaterThan(45);
  expect(metrics.ber).toBe(0);
  expect(plotted[0].shape).toEqual([4 * 240, 2]);
  expect(plotted[0].values.every((x) => Math.abs(Math.abs(x) - Math.SQRT1_2) < 0.04)).toBe(true);
});

/** A receiver that gives the true waveforms, and the sent points after `distort`. */
const receiver = (distort) => ({
  separate: () =>
    truth.links.map((pair, frame) =>
      pair.map(({ modulation }, source) => {
        const row = 2 * frame + source;
        const { points } = constellations[modulation];
        const sent = [...truth.symbols.values.subarray(row * 256, (row + 1) * 256)];
        return {
          waveform: truth.sources.values.subarray(row * size, (row + 1) * size),
          points: Float32Array.from(
            distort(sent.map((s) => [points[2 * s], points[2 * s + 1]])).flat(),
          ),
        };
      }),
    ),
});

test.each([
  ['a quarter turn', 0, (points) => points.map(([i, q]) => [-q, i])],
  ['a shift of a symbol', 0, (points) => points.slice(1)],
  ['a mirror image', 0.25, (points) => points.map(([i, q]) => [i, -q])],
  ['a slip halfway', 0.2, (points) => points.map(([i, q], at) => (at < 128 ? [i, q] : [-q, i]))],
  ['a lost symbol', 0.2, (points) => points.toSpliced(128, 1)],
  ['no points at all', 0.4, () => []],
])('%s costs a BER of at least %d', async (_, least, distort) => {
  const { ber } = (await evaluate(receiver(distort), frames)).metrics;
  if (least === 0) expect(ber).toBe(0);
  else expect(ber).toBeGreaterThan(least);
});

test('a waveform that is a symbol late has no SI-SNR', async () => {
  const late = oracle((source, at) => source[(at + 16) % size]);
  expect((await evaluate(late, frames)).metrics.siSnrDb).toBeLessThan(-10);
});

// Closed forms for Gray mapping, at these values of Es/N0.
test.each([
  ['BPSK', 4, 0.012501],
  ['QPSK', 7, 0.012587],
  ['8PSK', 13, 0.005209],
  ['16QAM', 14, 0.009376],
  ['64QAM', 21, 0.004185],
])(
  '%s alone, synchronised blind, has its closed-form BER',
  async (modulation, symbolSnrDb, ber) => {
    const lone = { ...signal, modulations: [modulation, modulation], amplitudes: [1, 0] };
    const kind = { ...lone, symbols: 256, snrDb: symbolSnrDb - 10 * Math.log10(8) };
    const { mixture, sources, symbols, links } = radioMixtures(kind, frames.random, 0, 60);
    const measured = rowsOf(mixture).reduce((sum, waveform, frame) => {
      const source = {
        waveform: rowsOf(sources)[frame].subarray(0, size),
        symbols: symbols.values.subarray(frame * 512),
        link: links[frame][0],
      };
      return sum + scoreFrame([source], [{ waveform }], false)[0].ber / 60;
    }, 0);
    expect(measured / ber).toBeGreaterThan(0.8);
    expect(measured / ber).toBeLessThan(1.35);
  },
);

test('a test ends once it has enough errors, in enough frames', async () => {
  const counted = async (enoughErrors) =>
    (await evaluate(unseparated, { ...frames, count: 40, enoughErrors })).metrics.frames;
  expect([await counted(10), await counted(150), await counted(1e6)]).toEqual([8, 16, 40]);
});

test("the mixture's SI-SNR is each source's power over all the rest", async () => {
  const noise = 1.64 / 100;
  const expected = 5 * Math.log10((1 / (0.64 + noise)) * (0.64 / (1 + noise)));
  const { metrics } = await evaluate(unseparated, { ...frames, count: 60 });
  expect(Math.abs(metrics.siSnrDb - expected)).toBeLessThan(0.2);
});
