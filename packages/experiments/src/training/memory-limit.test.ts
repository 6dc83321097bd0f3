import { expect, test } from 'vitest';
import { digitsSchema } from '../studies/digits/config.ts';
import { radioConfigSchema } from '../studies/radio/config.ts';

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
