import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { dataFolder, sha256 } from '@siglab/core';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { loadDigits } from './load.ts';

const [images, labels] = ['t10k-images-idx3-ubyte', 't10k-labels-idx1-ubyte'];
const realFolder = join(dataFolder(), 'mnist');
const real = (name) => readFileSync(join(realFolder, `${name}.gz`));
const allDigits = [...Array(10).keys()];
let root;

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'siglab-'));
  mkdirSync(join(root, 'mnist'));
  vi.stubEnv('SIGLAB_DATA', root);
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

const put = (name, bytes) => writeFileSync(join(root, 'mnist', name), bytes);
const imagesOf = (splits) => Object.values(splits).flat();

test('without MNIST, generated digits stand in under their own name', () => {
  const { name, note, digest, splits } = loadDigits('auto', [1, 9]);
  expect(name).toMatch(/generated/);
  expect(note).toContain('siglab data fetch mnist');
  expect(loadDigits('generated', [1, 9]).digest).toBe(digest);
  expect(new Set(splits.flatMap(imagesOf).map((image) => sha256(image))).size).toBe(2000);
});

test('nothing stands in for MNIST where it is demanded', () => {
  expect(() => loadDigits('mnist', [1])).toThrow(/is missing.*siglab data fetch mnist/);
});

test('nothing stands in for a damaged or partial copy', () => {
  put(`${labels}.gz`, 'anything');
  expect(() => loadDigits('auto', [1])).toThrow(`${images}.gz is missing`);
  put(`${images}.gz`, gzipSync(Buffer.from('000008010000000107', 'hex')));
  expect(() => loadDigits('auto', [1])).toThrow(/checksum.*--force/);
});

describe('real MNIST', () => {
  beforeEach(({ skip }) => {
    skip(!existsSync(join(realFolder, `${images}.gz`)), 'needs MNIST in SIGLAB_DATA');
    put(`${labels}.gz`, gzipSync(gunzipSync(real(labels)), { level: 1 }));
  });

  test('has its published class counts, however it is packed, and no image twice', () => {
    put(images, gunzipSync(real(images)));
    const { name, splits } = loadDigits('auto', allDigits);
    expect(name).toBe('MNIST');
    expect(splits.map((digit) => imagesOf(digit).length)).toEqual([
      980, 1135, 1032, 1010, 982, 892, 958, 1028, 974, 1009,
    ]);
    expect(new Set(splits.flatMap(imagesOf).map((image) => sha256(image))).size).toBe(10_000);
  });

  test('is refused with one pixel changed', () => {
    const bytes = gunzipSync(real(images));
    bytes[5000] ^= 1;
    put(images, bytes);
    expect(() => loadDigits('auto', [1])).toThrow(/t10k-images.* checksum/);
  });
});
