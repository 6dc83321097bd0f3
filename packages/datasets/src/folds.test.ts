import { BadInputError, Random } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitIntoFolds } from './folds.ts';

const classOf = ({ label }) => label;
const groupOf = ({ group }) => group;
const split = (items, options, seed = 0) => splitIntoFolds(items, options, Random.fromSeed(seed));
const range = (counts) => Math.max(...counts) - Math.min(...counts);
const countOf = (items, label) => items.filter((item) => item.label === label).length;

/** For each class, the sizes of its groups. */
const fleet = (classes) =>
  classes.flatMap((sizes, label) =>
    sizes.flatMap((size, at) =>
      Array.from({ length: size }, (_, id) => ({ label, group: `${label}-${at}`, id })),
    ),
  );
const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 7, maxLength: 14 });
const fleets = fc.array(sizes, { minLength: 1, maxLength: 4 }).map(fleet);
const foldCounts = fc.integer({ min: 2, max: 7 });

function expectPartition(items, folds, keyOf) {
  expect(new Set(folds.flatMap(({ test }) => test)).size).toBe(items.length);
  expect(folds.flatMap(({ test }) => test)).toHaveLength(items.length);
  for (const { train, test } of folds) {
    expect(test.length).toBeGreaterThan(0);
    expect(new Set([...train, ...test]).size).toBe(items.length);
    const heldOut = new Set(test.map(keyOf));
    expect(train.filter((item) => heldOut.has(keyOf(item)))).toEqual([]);
  }
}

test('each item is tested once, and no item or group is on both sides, at either depth', () => {
  const rules = fc.record(
    { classOf: fc.constant(classOf), groupOf: fc.constant(groupOf) },
    { requiredKeys: [] },
  );
  const property = fc.property(fleets, foldCounts, rules, fc.nat(), (items, folds, rule, seed) => {
    const keyOf = rule.groupOf ?? ((item) => item);
    const outer = split(items, { ...rule, folds }, seed);
    expect(outer).toHaveLength(folds);
    expectPartition(items, outer, keyOf);
    const [{ train }] = split(items, { ...rule, folds: 7 }, seed);
    expectPartition(train, split(train, { ...rule, folds: 2 }, seed), keyOf);
  });
  fc.assert(property, { seed: 1 });
});

test('stratified folds differ by at most one item, in all and in each class', () => {
  const property = fc.property(fleets, foldCounts, (items, folds) => {
    const tests = split(items, { folds, classOf }).map(({ test }) => test);
    expect(range(tests.map(({ length }) => length))).toBeLessThanOrEqual(1);
    for (const label of new Set(items.map(classOf))) {
      expect(range(tests.map((items) => countOf(items, label)))).toBeLessThanOrEqual(1);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('with groups, every fold tests every class, and differs by at most one group', () => {
  const property = fc.property(fleets, foldCounts, (items, folds) => {
    const tests = split(items, { folds, classOf, groupOf }).map(({ test }) => test);
    for (const label of new Set(items.map(classOf))) {
      const counts = tests.map((items) => countOf(items, label));
      const largest = Math.max(...items.filter((i) => i.label === label).map(({ id }) => id + 1));
      expect(Math.min(...counts)).toBeGreaterThan(0);
      expect(range(counts)).toBeLessThanOrEqual(largest);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('where groups mix classes, no class goes missing in silence', () => {
  const item = fc.record({ label: fc.nat(3), group: fc.nat(11) });
  let refused = 0;
  const property = fc.property(fc.array(item, { minLength: 40, maxLength: 60 }), (items) => {
    let folds;
    try {
      folds = split(items, { folds: 4, classOf, groupOf, allowRareClasses: true });
    } catch (error) {
      refused++;
      return void expect(error).toBeInstanceOf(BadInputError);
    }
    expectPartition(items, folds, groupOf);
    const labels = [...new Set(items.map(classOf))].sort();
    for (const { train, test, untested } of folds) {
      expect(labels.filter((label) => countOf(train, label) === 0)).toEqual([]);
      expect(untested).toEqual(labels.filter((label) => countOf(test, label) === 0).map(String));
    }
  });
  fc.assert(property, { seed: 1 });
  expect(refused).toBeLessThan(10);

  // Each pair of these three groups shares a class, so two folds cannot part them all.
  const triangle = [0, 1, 2].flatMap((group) =>
    [group, (group + 1) % 3].map((label) => ({ group, label })),
  );
  expect(() => split(triangle, { folds: 2, classOf, groupOf })).toThrow(/only 1 of 2 folds/);
});

test('the seed decides the split, and the order of the groups does not', () => {
  const items = fleet([Array(10).fill(2), Array(10).fill(3)]);
  const heldOut = (items, seed) =>
    split(items, { folds: 5, classOf, groupOf }, seed).map(({ test }) => test.map(groupOf).sort());
  expect(heldOut(items.toReversed(), 1)).toEqual(heldOut(items, 1));
  expect(heldOut(items, 2)).not.toEqual(heldOut(items, 1));
});

test('a class with fewer groups than folds is refused, or else reported', () => {
  const items = fleet([Array(8).fill(3), [9, 9, 9]]);
  const options = { folds: 5, classOf, groupOf };
  expect(() => split(items, options)).toThrow(/Class "1" has 3 groups.*at most 3 folds/);
  const folds = split(items, { ...options, allowRareClasses: true });
  expect(folds.flatMap(({ untested }) => untested)).toEqual(['1', '1']);
});

test.each([
  [[[3, 3], [9]], 2, /Class "1" has only one group/],
  [[[3, 3]], 5, /5 folds need as many groups, and the data has 2/],
  [[], 5, /the data has 0/],
  [[[3, 3]], 1, /from 2 to 100, not 1/],
  [[[3, 3]], 1e9, /from 2 to 100/],
])('%j cannot make %d folds', (classes, folds, message) => {
  const options = { folds, classOf, groupOf, allowRareClasses: true };
  expect(() => split(fleet(classes), options)).toThrow(message);
});
