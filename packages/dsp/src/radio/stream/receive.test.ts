import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { modulate } from '../modem.ts';
import { pulseSpan } from '../pulse.ts';
import { receiveStream } from './receive.ts';

test('the clock holds through a long run of alternating symbols', () => {
  const random = Random.fromSeed(1);
  const count = 5000;
  const symbols = Int32Array.from({ length: count + pulseSpan }, (_, k) =>
    k < 600 || k % 64 < 4 ? random.integer(2) : k % 2,
  );
  const signal = new Float32Array(4 * count);
  const channel = { amplitude: 1, delaySymbols: 0.25, phaseRadians: 1, offsetCyclesPerSymbol: 0 };
  modulate(symbols, { modulation: 'BPSK', samplesPerSymbol: 2, rollOff: 0.35, channel }, signal);
  const noisy = signal.map((value) => value + 0.15 * random.normal());

  const blocks = receiveStream([noisy], {
    modulations: ['BPSK', 'BPSK'],
    count: 1,
    noisePower: 2 * 0.15 ** 2,
    periodChoices: [[2]],
  });
  const times = [...blocks]
    .flatMap(({ deliveries }) => deliveries)
    .flatMap(({ source }) => [...source.time.values]);
  expect(times).toHaveLength(count);
  expect(Math.max(...times.map((time, k) => Math.abs(time / 2 - k - 0.25)))).toBeLessThan(0.05);
});
