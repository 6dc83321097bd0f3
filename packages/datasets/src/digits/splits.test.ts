import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exemplarsPerDigit, split } from './splits.ts';

test('every image is in exactly one split, and no split is small', () => {
  const property = fc.property(fc.integer({ min: 850, max: 1200 }), fc.nat(9), (count, digit) => {
    const images = [...Array(count).keys()];
    const splits = split(images, digit);
    expect(
      Object.values(splits)
        .flat()
        .sort((a, b) => a - b),
    ).toEqual(images);
    expect(splits.exemplars).toHaveLength(exemplarsPerDigit);
    for (const group of Object.values(splits)) expect(group.length).toBeGreaterThanOrEqual(70);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
