import { expect, test } from 'vitest';
import { digestOf, sha256 } from './digest.ts';

test('sha256 gives the standard digest of "abc"', () => {
  expect(sha256('a', Buffer.from('bc'))).toBe(
    'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad',
  );
});

test('digestOf ignores the order of keys, but not of lists', () => {
  expect(digestOf({ a: 1, b: { c: 2, d: 3 } })).toBe(digestOf({ b: { d: 3, c: 2 }, a: 1 }));
  expect(digestOf([1, 2])).not.toBe(digestOf([2, 1]));
});
