import fc from 'fast-check';
import { expect, test } from 'vitest';
import { divide } from './hold-out.ts';
import { digits } from './studies/digits/index.ts';
import { digitItems, withItems } from './studies/digits/items.ts';

const rules = { stratified: true, grouped: true };

test('an inner fold divides only what its outer fold trains on, and no group is cut', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 24, maxLength: 40 });
  const property = fc.property(sizes, fc.boolean(), fc.option(fc.nat(3)), (groups, marks, fold) => {
    const items = groups.flatMap((size, group) =>
      Array(size).fill({ label: group % 2, group, test: marks && group < 4 }),
    );
    const outer = fold === null ? undefined : { index: fold, count: 4 };
    const tested = divide(items, outer && { outer, ...rules });
    const inners = [0, 1, 2].map((index) =>
      divide(items, { outer, inner: { index, count: 3 }, ...rules }),
    );

    expect(inners.flatMap(({ scored }) => scored).sort((a, b) => a - b)).toEqual(tested.training);
    expect(tested.training.filter((at) => items[at].test)).toEqual([]);
    for (const { training, scored } of inners) {
      const sides = [training, scored, tested.scored].map(
        (side) => new Set(side.map((at) => items[at].group)),
      );
      expect(new Set(sides.flatMap((side) => [...side])).size).toBe(
        sides.reduce((sum, { size }) => sum + size, 0),
      );
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('a group that is partly marked as test is refused', () => {
  expect(() => divide([{ group: 'a', test: true }, { group: 'a' }])).toThrow(/Group "a" is partly/);
});

test('the digits keep their own split without folds, and no fold holds a test image', () => {
  const splitOf = (digit) => {
    const images = (use) => Array.from({ length: 10 }, (_, at) => `${use} ${digit} ${at}`);
    return Object.fromEntries(
      ['exemplars', 'training', 'validation', 'test'].map((use) => [use, images(use)]),
    );
  };
  const data = { splits: [splitOf(3), splitOf(8)] };
  expect(withItems(data, divide(digits.items(data)))).toEqual(data);

  const fold = divide(digitItems(data), {
    outer: { index: 2, count: 5 },
    ...rules,
    grouped: false,
  });
  for (const [at, split] of withItems(data, fold).splits.entries()) {
    const { test, ...others } = data.splits[at];
    expect(split.test).toHaveLength(6);
    expect(Object.values(split).flat().sort()).toEqual(Object.values(others).flat().sort());
  }
});
