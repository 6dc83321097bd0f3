import { Random } from '@siglab/core';
import { describe, expect, test } from 'vitest';
import { constellations, decide } from '../constellation.ts';
import { shiftFrequency } from '../model/baseband.ts';
import { modulate } from '../modem.ts';
import { pulseReach, pulseSpan } from '../pulse.ts';
import { receiveStream } from './receive.ts';

const deviation = 0.05;

/** At two samples a symbol. */
function waveformOf(symbols, modulation, channel) {
  const signal = new Float32Array(4 * (symbols.length - pulseSpan));
  const whole = { amplitude: 1, phaseRadians: 1, offsetCyclesPerSymbol: 0, ...channel };
  modulate(symbols, { modulation, samplesPerSymbol: 2, rollOff: 0.35, channel: whole }, signal);
  return signal;
}

/** Each stream's stretches, from the sum of some waveforms and noise. */
function received(waveforms, modulation, settings = {}, noise = deviation) {
  const random = Random.fromSeed(2);
  const signal = waveforms[0].map((_, at) =>
    waveforms.reduce((sum, it) => sum + it[at], noise * random.normal()),
  );
  const expectation = { modulations: [modulation, modulation], periodChoices: [[2]], ...settings };
  const streams = [[], []];
  for (const block of receiveStream([signal], { ...expectation, noisePower: 2 * noise ** 2 })) {
    for (const { stream, source, points, isContinuous, mayBeSwapped } of block.deliveries) {
      if (!isContinuous) streams[stream].push({ mayBeSwapped, times: [], points: [] });
      streams[stream].at(-1).times.push(...source.time.values);
      streams[stream].at(-1).points.push(...points);
    }
  }
  return streams;
}

/** The share of a stretch's symbols that are wrong at its best turn, if it began at `first`. */
function errorRate({ points }, modulation, sent, first) {
  const { symmetry } = constellations[modulation];
  const rates = Array.from({ length: symmetry }, (_, turn) => {
    const turned = Float32Array.from(points);
    shiftFrequency(turned, 0, turn / symmetry);
    const found = decide(turned, modulation);
    return found.filter((it, k) => it !== sent[pulseReach + first + k]).length / found.length;
  });
  return Math.min(...rates);
}

const randomSymbols = (count, size, seed) => {
  const random = Random.fromSeed(seed);
  return new Int32Array(count + pulseSpan).map(() => random.integer(size));
};

test('the clock holds through a long run of alternating symbols', () => {
  const symbols = randomSymbols(5000, 2, 1).map((it, k) => (k < 600 || k % 64 < 4 ? it : k % 2));
  const waveform = waveformOf(symbols, 'BPSK', { delaySymbols: 0.25 });
  const [[{ times }]] = received([waveform], 'BPSK', { count: 1 }, 0.15);
  expect(times).toHaveLength(5000);
  expect(Math.max(...times.map((time, k) => Math.abs(time / 2 - k - 0.25)))).toBeLessThan(0.05);
});

test('a second source is given from its start, though it begins with a long idle pattern', () => {
  const sent = [randomSymbols(3000, 2, 3), randomSymbols(3000, 2, 4)];
  sent[1] = sent[1].map((it, k) => (k < 2000 ? Number(k % 8 === 0) : it));
  const waveforms = [
    waveformOf(sent[0], 'BPSK', { delaySymbols: 0.1 }),
    waveformOf(sent[1], 'BPSK', { delaySymbols: 0.6, amplitude: 0.4, phaseRadians: 2 }),
  ];
  waveforms[1].fill(0, 0, 4 * 600);
  const [, [late]] = received(waveforms, 'BPSK');
  const first = Math.floor(late.times[0] / 2);
  expect(Math.abs(first - 600)).toBeLessThan(10);
  expect(first + late.times.length).toBe(3000);
  expect(errorRate(late, 'BPSK', sent[1], first)).toBeLessThan(0.005);
});

describe('when samples are lost', () => {
  const sent = [randomSymbols(1800, 4, 5), randomSymbols(1800, 4, 6)];
  const lostAt = 1800;
  const without = (samples, channels) =>
    received(
      channels.map((channel, at) =>
        waveformOf(sent[at], 'QPSK', channel).filter(
          (_, part) => part < 2 * lostAt || part >= 2 * (lostAt + samples),
        ),
      ),
      'QPSK',
    );
  const errorsAfter = ([, after], at, samples, delay) =>
    errorRate(after, 'QPSK', sent[at], Math.round((after.times[0] + samples) / 2 - delay));

  test('a small step of phase begins a new stretch, though the splice leaves no click', () => {
    // The same symbols lie on both sides of the splice, and only the carriers have moved on.
    for (const symbols of sent) symbols.copyWithin(940, 900, 900 + pulseSpan);
    const streams = without(80, [
      { delaySymbols: 0.1, offsetCyclesPerSymbol: 0.0006 },
      { delaySymbols: 0.5, offsetCyclesPerSymbol: -0.0003, amplitude: 0.8 },
    ]);
    expect(streams.map(({ length }) => length)).toEqual([2, 2]);
    expect(errorsAfter(streams[0], 0, 80, 0.1)).toBeLessThan(0.02);
  });

  test("sources that land on each other's clock keep their streams, by their levels", () => {
    const streams = without(81, [{ delaySymbols: 0.1 }, { delaySymbols: 0.6, amplitude: 0.9 }]);
    expect(errorsAfter(streams[0], 0, 81, 0.1)).toBeLessThan(0.02);
    expect(errorsAfter(streams[1], 1, 81, 0.6)).toBeLessThan(0.02);
    expect(streams.flat().some(({ mayBeSwapped }) => mayBeSwapped)).toBe(false);
  });

  test('sources that nothing tells apart are marked as perhaps swapped', () => {
    const streams = without(81, [{ delaySymbols: 0.1 }, { delaySymbols: 0.6, phaseRadians: 1.5 }]);
    for (const stretches of streams)
      expect(stretches.map(({ mayBeSwapped }) => mayBeSwapped)).toEqual([false, true]);
  });
});
