import { BadInputError } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDimension, searchSpaceSchema } from './space.ts';

const range = (low, high, more) => ({ low, high, log: false, integer: false, ...more });

test.each([
  ['relu, gelu', { choices: ['relu', 'gelu'] }],
  ['1e-3,0.01,true', { choices: [0.001, 0.01, true] }],
  ['[8,16],[]', { choices: [[8, 16], []] }],
  ['"a,b",../c1', { choices: ['a,b', '../c1'] }],
  [['0..1', 2], { choices: ['0..1', 2] }],
  [3, { choices: [3] }],
  ['0..0.5', range(0, 0.5)],
  [' -5 .. -1 ', range(-5, -1)],
  ['1e-4..1e-1:log', range(1e-4, 0.1, { log: true })],
  ['16..256:5:log:int', range(16, 256, { log: true, integer: true, points: 5 })],
  [{ low: 1, high: 8, integer: true }, range(1, 8, { integer: true })],
])('%j is read, and stored as itself', (written, dimension) => {
  expect(parseDimension('x', written)).toEqual(dimension);
  const stored = JSON.parse(JSON.stringify({ x: dimension }));
  expect(searchSpaceSchema.parse(stored)).toEqual({ x: dimension });
});

test.each([
  ['', /at least one choice/],
  ['1,1.0', /given twice/],
  ['1..', /LOW\.\.HIGH/],
  ['0...5', /LOW\.\.HIGH/],
  ['1..2..3', /LOW\.\.HIGH/],
  ['1..9:lg', /LOW\.\.HIGH/],
  ['[1,2', /LOW\.\.HIGH/],
  ['&a [*a]', /LOW\.\.HIGH/],
  ['2..1', /below the high end/],
  ['0..1:log', /above 0/],
  ['0.5..4:int', /whole numbers/],
  ['0..1:1', /at least 2 points/],
  ['0..1e300', /1e15/],
  [{ low: 0, hihg: 1 }, /high/],
])('%j is refused', (written, message) => {
  expect(() => parseDimension('rate', written)).toThrow(/^Cannot search rate over/);
  expect(() => parseDimension('rate', written)).toThrow(message);
});

test('any text is either read or refused as bad input', () => {
  const unit = fc.constantFrom(...'01.,:-e[]{}"*& ', '..', 'log', 'int');
  const property = fc.property(fc.string({ unit }), (text) => {
    try {
      return Object.keys(parseDimension('x', text)).length > 0;
    } catch (error) {
      return error instanceof BadInputError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
