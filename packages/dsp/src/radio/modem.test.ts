import fc from 'fast-check';
import { expect, test } from 'vitest';
import { constellations, modulations } from './constellation.ts';
import { matchedFilter, modulate } from './modem.ts';
import { pulseReach, rootRaisedCosine } from './pulse.ts';

const between = (min, max) => fc.double({ min, max, noNaN: true });
const links = fc.record({
  modulation: fc.constantFrom(...modulations),
  samplesPerSymbol: fc.integer({ min: 2, max: 9 }),
  rollOff: between(0.3, 1),
  channel: fc.record({
    amplitude: between(0.1, 2),
    delaySymbols: between(0, 0.999),
    phaseRadians: between(-4, 4),
    offsetCyclesPerSymbol: between(-0.01, 0.01),
  }),
});
const length = 30;
const draws = fc.array(fc.nat(63), { minLength: length + 2 * pulseReach });

function transmit(link, drawn) {
  const { points, bitsPerSymbol } = constellations[link.modulation];
  const symbols = Int32Array.from(drawn, (draw) => draw % 2 ** bitsPerSymbol);
  const signal = new Float32Array(2 * length * link.samplesPerSymbol);
  modulate(symbols, link, signal);
  return { signal, sent: [...symbols].map((s) => [points[2 * s], points[2 * s + 1]]) };
}

test('the signal is the sum that defines it', () => {
  const property = fc.property(links, draws, fc.nat(2 * length - 1), (link, drawn, sample) => {
    const { amplitude, delaySymbols, phaseRadians, offsetCyclesPerSymbol } = link.channel;
    const { signal, sent } = transmit(link, drawn);
    const time = sample / link.samplesPerSymbol;
    const pulse = (k) => rootRaisedCosine(time - (k - pulseReach) - delaySymbols, link.rollOff);
    const [i, q] = [0, 1].map((part) => sent.reduce((sum, a, k) => sum + a[part] * pulse(k), 0));
    const angle = Math.atan2(q, i) + phaseRadians + 2 * Math.PI * offsetCyclesPerSymbol * time;
    const error = Math.hypot(
      signal[2 * sample] / amplitude - Math.hypot(i, q) * Math.cos(angle),
      signal[2 * sample + 1] / amplitude - Math.hypot(i, q) * Math.sin(angle),
    );
    expect(error).toBeLessThan(0.03);
  });
  fc.assert(property, { seed: 1 });
});

test('the matched filter returns the sent points through any known channel', () => {
  const property = fc.property(links, draws, (link, drawn) => {
    const { signal, sent } = transmit(link, drawn);
    const received = matchedFilter(signal, link);
    for (let at = pulseReach; at < length - pulseReach; at++) {
      const [i, q] = sent[at + pulseReach];
      expect(Math.hypot(received[2 * at] - i, received[2 * at + 1] - q)).toBeLessThan(0.02);
    }
  });
  fc.assert(property, { seed: 1 });
});
