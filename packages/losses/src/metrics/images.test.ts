import { expect, test } from 'vitest';
import { psnrDb, ssim } from './images.ts';

const target = new Float32Array(12 * 9).map((_, i) => ((i * i) % 17) / 16);
const estimate = target.map((value, i) => 0.7 * value + (0.3 * ((i * 7) % 11)) / 10);

test('PSNR and SSIM are those of scikit-image, with a data range of 1', () => {
  expect(psnrDb(estimate, target)).toBeCloseTo(16.9365877, 5);
  expect(ssim(estimate, target, 9)).toBeCloseTo(0.9021766378, 8);
});

test('a perfect estimate has finite scores', () => {
  expect(psnrDb(target, target)).toBe(100);
  expect(ssim(target, target, 9)).toBeCloseTo(1, 12);
});
