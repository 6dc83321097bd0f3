import { BadInputError } from '@siglab/core';
import { decodeSafetensors, encodeSafetensors } from '@siglab/formats';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { modelFormat } from './model-file.ts';

const format = modelFormat('toy', z.object({ width: z.int() }));
const array = (...values) => ({ shape: [values.length], values: Float32Array.from(values) });
const model = {
  config: { width: 2 },
  weights: { parameters: { 'a.0.gain': array(1, 2) }, statistics: { 'a.0.mean': array(3) } },
};
const bytes = format.encode(model);

test('a model comes back with its config', () => {
  expect(format.decode(bytes, 'toy.safetensors')).toEqual(model);
});

test('a change to any byte is refused as bad input', () => {
  bytes.forEach((byte, at) => {
    expect(() => format.decode(bytes.with(at, byte ^ 1), 'toy.safetensors')).toThrow(BadInputError);
  });
});

test.each([
  [{ kind: 'radio model' }, /holds a radio model, but a toy model is needed/],
  [{ kind: undefined }, /holds no model of siglab/],
  [{ version: '2' }, /format version 2, but this siglab reads version 1/],
])('a file with %j is told apart', (changes, message) => {
  const { arrays, metadata } = decodeSafetensors(bytes, '');
  const other = encodeSafetensors({ arrays, metadata: { ...metadata, ...changes } });
  expect(() => format.decode(other, 'toy.safetensors')).toThrow(message);
});

test('a config that the schema refuses is named', () => {
  const odd = format.encode({ ...model, config: { width: 0.5 } });
  expect(() => format.decode(odd, 'toy.safetensors')).toThrow(/width: /);
});
