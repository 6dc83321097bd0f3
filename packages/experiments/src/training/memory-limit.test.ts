import { expect, test } from 'vitest';
import { runTrial } from '../run-study.ts';
import { digitsSchema } from '../studies/digits/config.ts';
import { radioConfigSchema } from '../studies/radio/config.ts';
import { studyNamed } from '../studies/index.ts';

const longFrames = {
  signal: { samplesPerSymbol: 64 },
  frames: { trainingSymbols: 65_536 },
  network: { channels: 1, kernel: 256, stride: 256 },
};

test.each([
  ['long radio frames', radioConfigSchema, longFrames],
  ['a large gated network', digitsSchema, { gated: { channels: 256, blocks: 16 } }],
  ['a large U-Net', digitsSchema, { method: 'paper', uNet: { channels: [256, 256, 256, 256] } }],
])('refuses %s in a huge batch, but not in a small one', (_, schema, settings) => {
  const errorAt = (batch) => schema.safeParse({ ...settings, training: { batch } }).error;
  expect(errorAt(4096).message).toContain('limit 64 GB');
  expect(errorAt(8)).toBeUndefined();
});

const gather = { traces: 4000, samples: 8192 };
const hugeStep = { channels: [512], patch: [4000, 8192], training: { batch: 4096 } };

test.each([
  ['vsp', { method: 'network', layered: gather, guided: hugeStep }, /4096 × 32768000 .* GiB/],
  [
    'elastic',
    { data: 'generated', window: { cells: 300, row: 46, column: 0 }, guided: hugeStep },
    /4096 × 144000 .* GiB/,
  ],
  [
    'ships',
    { fleet: { vessels: [2000, 2000], passes: 20, seconds: 600 } },
    /12000000 segments .* 103.0 GiB/,
  ],
])('%s gives the size of what cannot fit, before any work', async (name, settings, message) => {
  await expect(runTrial(studyNamed(name), { settings })).rejects.toThrow(message);
});
