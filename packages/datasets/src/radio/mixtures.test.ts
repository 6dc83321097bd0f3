import { Random } from '@siglab/core';
import { bitErrorRate, decide, matchedFilter } from '@siglab/dsp';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { radioMixtures, radioSignalSchema } from './mixtures.ts';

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
