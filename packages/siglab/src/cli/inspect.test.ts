import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeSegy } from '@siglab/formats';
import { expect, test, vi } from 'vitest';
import { commandLineOf } from './commands.ts';

const values = Float32Array.of(3, -3, 3, -3, 3, -3);

async function inspected(name: string, bytes: Uint8Array, ...flags: string[]) {
  const path = join(process.env.SIGLAB_HOME, name);
  writeFileSync(path, bytes);
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await commandLineOf(['inspect', path, ...flags]).parseAsync();
    return write.mock.calls.join('');
  } finally {
    write.mockRestore();
  }
}

test('shows the sampling of a gather, and where its depths are', async () => {
  const fields = { receiverElevation: [-100, -110] };
  const gather = encodeSegy({ traces: { shape: [2, 3], values }, intervalSeconds: 0.002, fields });
  const text = await inspected('gather.sgy', gather);
  expect(text).toMatch(/Traces +2\nSamples +3\nSample rate +500 Hz\nInterval +2 ms/);
  expect(text).toMatch(/Byte +41 +receiverElevation +-110 to -100/);
});

test('takes the shape, type and rate of a raw file', async () => {
  const raw = (...flags: string[]) =>
    inspected('a.bin', new Uint8Array(values.buffer), '--json', ...flags).then(JSON.parse);
  expect(await raw('--shape', '2x3')).toMatchObject({
    format: 'raw',
    channels: 2,
    samples: 3,
    sampleRate: null,
    rms: 3,
  });
  expect(await raw('--type', 'cf32', '--rate', '2.4e6')).toMatchObject({
    samples: 3,
    sampleRate: 2.4e6,
  });
  await expect(raw('--shape', '2by3')).rejects.toThrow(/--shape 2by3 is not a shape/);
});
