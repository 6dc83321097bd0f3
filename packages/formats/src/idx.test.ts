import { gzipSync } from 'node:zlib';
import { BadInputError } from '@siglab/core';
import { expect, test } from 'vitest';
import { decodeIdx } from './idx.ts';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const plain = hex('00000802 00000002 00000003 0102030405ff');

test.each([
  ['plain', plain],
  ['gzipped', gzipSync(plain)],
])('reads a %s file', (_, bytes) => {
  const { shape, values, unpacked } = decodeIdx(bytes, 'a.idx');
  expect(shape).toEqual([2, 3]);
  expect([...values]).toEqual([1, 2, 3, 4, 5, 255]);
  expect(unpacked).toEqual(plain);
});

test('refuses a file that is cut at any byte', () => {
  for (const bytes of [plain, gzipSync(plain)]) {
    for (let end = 0; end < bytes.length; end++) {
      expect(() => decodeIdx(bytes.subarray(0, end), 'a.idx')).toThrow(BadInputError);
    }
  }
});

test.each([
  ['an absurd size', hex('00000802 ffffffff ffffffff 00'), /a\.idx .*4294967295 × 4294967295/],
  ['floats', hex('00000d01 00000001 00000000'), /type 13/],
  ['a web page', Buffer.from('<!doctype html>'), /IDX header/],
])('refuses %s', (_, bytes, message) => {
  expect(() => decodeIdx(bytes, 'a.idx')).toThrow(message);
});
