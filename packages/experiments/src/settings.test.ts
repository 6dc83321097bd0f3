import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { describeSettings, mergeSettings, toConfig } from './settings.ts';

const training = z.object({
  steps: z.int().min(1).default(10).describe('Updates.'),
  learningRate: z.number().default(0.1),
});
const config = z
  .object({
    method: z.enum(['a', 'b']).default('a'),
    pair: z.array(z.int().max(9)).default([1, 9]),
    training: training.prefault({}),
  })
  .refine(({ pair }) => pair[0] !== pair[1], 'The two must differ.');
const study = { name: 'toy', config };
const resolve = (...layers) => toConfig(study, mergeSettings(study, ...layers));

test('settings are listed by dotted key', () => {
  expect(describeSettings(study)).toMatchObject([
    { key: 'method', default: 'a', choices: ['a', 'b'] },
    { key: 'pair', default: [1, 9] },
    { key: 'training.steps', default: 10, description: 'Updates.' },
    { key: 'training.learningRate', default: 0.1 },
  ]);
});

test('groups merge, lists are replaced, and the last layer wins', () => {
  const first = { training: { steps: 2, learningRate: 3 }, pair: [1, 2, 3] };
  expect(resolve(first, undefined, { 'training.steps': 4, pair: [5] }, { training: {} })).toEqual({
    method: 'a',
    pair: [5],
    training: { steps: 4, learningRate: 3 },
  });
});

test.each([
  [{ metod: 'a' }, /no setting "metod"\. Did you mean "method"/],
  [{ trainig: { steps: 1 } }, /"trainig\.steps"\. Did you mean "training\.steps"/],
  [{ steps: 1 }, /Did you mean "training\.steps"/],
  [{ trainig: {} }, /no setting "trainig"/],
  [JSON.parse('{"__proto__": {"method": "b"}}'), /no setting "__proto__\.method"/],
  [{ training: 5 }, /group.*training\.steps, training\.learningRate/],
  [{ 'training.steps': 0 }, /training\.steps = 0 .*>=1.*default is 10/],
  [{ 'training.learningRate': NaN }, /learningRate = NaN/],
  [{ pair: [1, 10] }, /pair = \[1,10\] .*<=9/],
  [{ method: 'c' }, /method = "c" .*"a"\|"b"/],
  [{ pair: [2, 2] }, /The two must differ\.$/],
])('%j is refused', (settings, message) => {
  expect(() => resolve(settings)).toThrow(message);
});

test('a key with any one letter missing leads back to that key', () => {
  const keys = describeSettings(study).map(({ key }) => key);
  const property = fc.property(fc.constantFrom(...keys), fc.nat(), (key, position) => {
    const at = position % key.length;
    const typed = key.slice(0, at) + key.slice(at + 1);
    expect(() => resolve({ [typed]: 1 })).toThrow(`Did you mean "${key}"?`);
  });
  fc.assert(property, { seed: 1 });
});
