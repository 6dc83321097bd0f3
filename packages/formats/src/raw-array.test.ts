import { expect, test } from 'vitest';
import { saved } from './files.test-support.ts';
import { readRawFloat32 } from './index.ts';

const values = Float32Array.from({ length: 12 }, (_, at) => 1500 + at);
const path = saved('vp.bin', new Uint8Array(values.buffer));

test('reads a model of the stated shape', () => {
  expect(readRawFloat32(path, [4, 3])).toEqual({ shape: [4, 3], values });
});

test("a wrong size gets the user's numbers, and a shape that would fit", () => {
  expect(() => readRawFloat32(path, [5, 3])).toThrow(
    /has 48 bytes, but 5 × 3 values of float32 take 60\. The file would fit 4 × 3\./,
  );
});
