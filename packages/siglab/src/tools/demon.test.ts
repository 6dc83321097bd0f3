import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '@siglab/core';
import { encodeWav } from '@siglab/formats';
import { afterAll, expect, test } from 'vitest';
import { demon } from './demon.ts';

const folder = mkdtempSync(join(tmpdir(), 'siglab-'));
afterAll(() => rmSync(folder, { recursive: true }));

function recording(name, seconds, levelAt) {
  const [file, random, sampleRateHz] = [join(folder, name), Random.fromSeed(1), 4000];
  const samples = new Float32Array(seconds * sampleRateHz).map(
    (_, n) => 0.1 * random.normal() * levelAt((2 * Math.PI * n) / sampleRateHz),
  );
  writeFileSync(file, encodeWav({ channels: [samples], sampleRateHz, type: 'int16' }));
  return file;
}

test('gives the rate, the blades and a picture, which it replaces only by force', async () => {
  const file = recording(
    'tug.wav',
    15,
    (t) => 1 + 0.15 * Math.cos(3.5 * t) + 0.4 * Math.cos(17.5 * t),
  );
  const out = join(folder, 'tug.png');
  const result = await demon({ file, out });
  expect(result).toMatchObject({ shaftHz: expect.closeTo(3.5, 1), blades: 5, picture: out });
  expect(result.confidence).toBeGreaterThan(0.9);
  expect(readFileSync(out).toString('latin1', 1, 4)).toBe('PNG');
  await expect(demon({ file, out })).rejects.toThrow('--force');
});

test('gives nulls for noise, and still draws it', async () => {
  const result = await demon({ file: recording('sea.wav', 4, () => 1) });
  expect(result).toMatchObject({ shaftHz: null, blades: null, confidence: null });
  expect(result.picture.startsWith(process.env.SIGLAB_HOME)).toBe(true);
});

test('names a file that it cannot use, and leaves nothing', async () => {
  const file = recording('blank.wav', 3, () => 0);
  const before = readdirSync(folder);
  await expect(demon({ file, out: join(folder, 'new') })).rejects.toThrow(/blank\.wav.*silent/);
  expect(readdirSync(folder)).toEqual(before);
});
