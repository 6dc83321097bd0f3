import { Random, sha256 } from '@siglab/core';
import { bitErrorRate, decide, matchedFilter } from '@siglab/dsp';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { radioMixtures } from './mixtures.ts';
import { radioSignalSchema } from './signal.ts';

const defaults = { ...radioSignalSchema.parse({}), symbols: 32, snrDb: 20 };
const generate = (changes, first = 0, count = 1) =>
  radioMixtures({ ...defaults, ...changes }, Random.fromSeed(7), first, count);
const power = (values) => values.reduce((sum, x) => sum + x * x, 0) / (values.length / 2);
const halves = ({ values }) => [
  values.slice(0, values.length / 2),
  values.slice(values.length / 2),
];

test('a frame depends on its index and not on its batch', () => {
  const property = fc.property(fc.nat(50), fc.nat(5), (first, offset) => {
    const changes = { protocol: 'blind', snrDb: [10, 22] };
    const batch = generate(changes, first, offset + 1);
    const alone = generate(changes, first + offset);
    for (const part of ['mixture', 'sources', 'symbols']) {
      expect(batch[part].values.slice(-alone[part].values.length)).toEqual(alone[part].values);
    }
    expect(generate(changes, first + offset + 1).symbols).not.toEqual(alone.symbols);
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
});

test('the sources have their amplitudes and the noise its SNR', () => {
  const { mixture, sources } = generate({ symbols: 8000, snrDb: 13, protocol: 'blind' });
  const [one, other] = halves(sources);
  const noise = mixture.values.map((x, at) => x - one[at] - other[at]);
  expect(power(one)).toBeCloseTo(1, 2);
  expect(power(other)).toBeCloseTo(0.64, 2);
  expect(10 * Math.log10(1.64 / power(noise))).toBeCloseTo(13, 1);
});

test('frames keep the bits that stored results were scored on', () => {
  const digests = ['fixed', 'blind'].map((protocol) =>
    sha256(generate({ protocol }, 3, 2).mixture.values).slice(0, 12),
  );
  expect(digests).toEqual(['97328b775ea9', '1070c21ba2e1']);
});

const received = ({ sources, links }, source) =>
  matchedFilter(halves(sources)[source], links[0][source]);

test('an echo is the same symbols, later and weaker', () => {
  const changes = { modulations: ['BPSK', 'BPSK'], symbols: 64 };
  const echoed = generate({ ...changes, echoDb: -20, echoDelaySymbols: 2 });
  const [points, sent] = [received(echoed, 0), echoed.symbols.values];
  for (let at = 8; at < 56; at++) {
    const [now, before] = [1 - 2 * sent[at], 1 - 2 * sent[at - 2]];
    expect(points[2 * at]).toBeCloseTo(now + 0.1 * Math.cos(1) * before, 1.5);
    expect(points[2 * at + 1]).toBeCloseTo(0.1 * Math.sin(1) * before, 1.5);
  }
});

test('phase noise turns the carrier by a random walk of the stated size', () => {
  const noisy = generate({
    modulations: ['BPSK', 'BPSK'],
    symbols: 20_000,
    phaseNoiseRadians: 0.02,
  });
  const points = received(noisy, 0);
  const steps = Array.from({ length: 999 }, (_, at) => {
    const [[a, b], [c, d]] = [at + 0.5, at + 1.5].map((step) => points.subarray(40 * step));
    return Math.atan((a * d - b * c) / (a * c + b * d)) ** 2;
  });
  const variance = steps.reduce((sum, step) => sum + step) / steps.length;
  expect(variance / (20 * 0.02 ** 2)).toBeCloseTo(1, 0.6);
});

test('a slower second source sends fewer symbols in the frame', () => {
  const batch = generate({ protocol: 'blind', symbols: 100, secondSamplesPerSymbol: 10 });
  const decided = decide(received(batch, 1), 'QPSK');
  expect(decided).toHaveLength(80);
  expect(decided.subarray(2, 78)).toEqual(halves(batch.symbols)[1].subarray(2, 78));
});

test('the gaps hold the second channel at a distance from the first', () => {
  const gaps = { delayGapSymbols: 0.7, offsetGapCyclesPerSymbol: 0.01 };
  for (const [first, second] of generate({ protocol: 'blind', ...gaps }, 0, 8).links) {
    expect((second.channel.delaySymbols - first.channel.delaySymbols + 1) % 1).toBeCloseTo(0.7);
    expect(second.channel.offsetCyclesPerSymbol - first.channel.offsetCyclesPerSymbol).toBeCloseTo(
      0.01,
      9,
    );
  }
});

/** The tail of the standard normal distribution, by Craig's integral. */
function gaussianTail(x) {
  const angles = Array.from({ length: 500 }, (_, at) => ((at + 0.5) * Math.PI) / 1000);
  return (
    angles.reduce((sum, angle) => sum + Math.exp(-(x * x) / (2 * Math.sin(angle) ** 2)), 0) / 1000
  );
}

test.each([
  ['BPSK', 3, (snr) => gaussianTail(Math.sqrt(2 * snr))],
  ['QPSK', 6, (snr) => gaussianTail(Math.sqrt(snr))],
  ['8PSK', 11, (snr) => (2 / 3) * gaussianTail(Math.sqrt(2 * snr) * Math.sin(Math.PI / 8))],
  ['16QAM', 13, (snr) => (3 / 4) * gaussianTail(Math.sqrt(snr / 5))],
  ['64QAM', 19, (snr) => (7 / 12) * gaussianTail(Math.sqrt(snr / 21))],
])('%s alone has its closed-form bit error rate', (modulation, symbolSnrDb, closedForm) => {
  const { mixture, symbols, links } = generate({
    modulations: [modulation, 'BPSK'],
    amplitudes: [1, 0],
    protocol: 'blind',
    symbols: 60_000,
    samplesPerSymbol: 4,
    snrDb: symbolSnrDb - 10 * Math.log10(4),
  });
  const decided = decide(matchedFilter(mixture.values, links[0][0]), modulation);
  const measured = bitErrorRate(decided, halves(symbols)[0], modulation);
  expect(Math.abs(measured / closedForm(10 ** (symbolSnrDb / 10)) - 1)).toBeLessThan(0.08);
});
