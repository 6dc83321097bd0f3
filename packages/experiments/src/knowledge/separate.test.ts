import { zeros } from '@siglab/core';
import { expect, test } from 'vitest';
import { separateWithKnowledge } from './separate.ts';

test.each([
  [zeros([8, 8]), { wieght: 0 }, /"wieght"/],
  [{ ...zeros([8, 8]), shape: [8, 9] }, {}, /\[8, 9\] and 64 values/],
  [zeros([64]), {}, /Give \[height, width\]/],
  [zeros([8, 8]), {}, /not all zero/],
])('bad input is refused by name: %#', async (mixture, settings, message) => {
  await expect(separateWithKnowledge(mixture, { sources: 2 }, settings)).rejects.toThrow(message);
});
