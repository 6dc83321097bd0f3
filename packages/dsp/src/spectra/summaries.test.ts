import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ranked } from './summaries.ts';

test('a rank is what sorting gives, with ties, infinities and NaN', () => {
  const value = fc.oneof(fc.nat(9), fc.constantFrom(NaN, Infinity, -Infinity), fc.integer());
  const lists = fc.array(value, { minLength: 1, maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(lists, fc.nat(), (list, draw) => {
      const place = draw % list.length;
      expect(ranked(Float64Array.from(list), place)).toBe(Float64Array.from(list).sort()[place]);
    }),
    { seed: 1 },
  );
});
