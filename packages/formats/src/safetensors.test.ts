import { BadInputError, sizeOf } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeSafetensors, encodeSafetensors } from './safetensors.ts';

const contents = {
  arrays: {
    w: { shape: [1, 2], values: Float32Array.of(1.5, -2) },
    n: { shape: [], values: Int32Array.of(7) },
  },
  metadata: { by: 'né' },
};
/** The same, as Python's safetensors saves it. */
const theirs = Buffer.from(
  'kAAAAAAAAAB7Il9fbWV0YWRhdGFfXyI6eyJieSI6Im7DqSJ9LCJ3Ijp7ImR0eXBlIjoiRjMyIiwic2hhcGUiOlsxLDJdLCJkYXRhX29mZnNldHMiOlswLDhdfSwibiI6eyJkdHlwZSI6IkkzMiIsInNoYXBlIjpbXSwiZGF0YV9vZmZzZXRzIjpbOCwxMl19fSAgICAgICAAAMA/AAAAwAcAAAA=',
  'base64',
);
const decode = (bytes) => decodeSafetensors(bytes, 'model.safetensors');
const edited = (from, to) => Buffer.from(theirs.toString('latin1').replace(from, to), 'latin1');

test("reads and writes the very bytes that Python's safetensors does", () => {
  expect(decode(theirs)).toEqual(contents);
  expect(encodeSafetensors(contents)).toEqual(theirs);
});

test('any arrays come back, from bytes at any alignment', () => {
  const array = fc.array(fc.nat(3), { maxLength: 3 }).map((shape) => ({
    shape,
    values: new Float32Array(sizeOf(shape) + 1).map((_, i) => i / 3).subarray(1),
  }));
  const holds = (arrays) => {
    const shifted = Buffer.concat([Buffer.alloc(1), encodeSafetensors({ arrays, metadata: {} })]);
    expect(decode(shifted.subarray(1)).arrays).toEqual(arrays);
  };
  fc.assert(fc.property(fc.dictionary(fc.stringMatching(/^[a-z0-9./é"]+$/), array), holds), {
    seed: 1,
  });
});

test('a file cut off anywhere is refused', () => {
  for (let length = 0; length < theirs.length; length++) {
    expect(() => decode(theirs.subarray(0, length))).toThrow(BadInputError);
  }
});

test.each([
  [Buffer.from('version https://git-lfs.github.com/spec/v1'), /claims a header of \d+ bytes/],
  [edited('{', '['), /header is not a JSON list/],
  [edited('[1,2]', '[9e9]'), /not the place of w/],
  [edited('F32', 'F16'), /w in model.safetensors is F16/],
  [Buffer.concat([theirs, Buffer.alloc(4)]), /bytes follow/],
])('damage is named: %#', (bytes, message) => {
  expect(() => decode(bytes)).toThrow(message);
});
