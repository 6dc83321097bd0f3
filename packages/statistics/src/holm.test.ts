import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holm } from './holm.ts';

test('a worked example', () => {
  const expected = [0.03, 0.06, 0.06, 0.02].map((p) => expect.closeTo(p, 12));
  expect(holm([0.01, 0.04, 0.03, 0.005])).toEqual(expected);
});

test("it rejects what the closed test of every subset by Bonferroni's method rejects", () => {
  const pValues = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { maxLength: 6 });
  const property = fc.property(pValues, (ps) => {
    const subsets = [...ps.keys()].reduce((all, at) => all.flatMap((s) => [s, [...s, at]]), [[]]);
    const bonferroni = (subset) => Math.min(1, ...subset.map((at) => ps[at] * subset.length));
    const closed = ps.map((_, at) =>
      Math.max(...subsets.filter((s) => s.includes(at)).map(bonferroni)),
    );
    expect(holm(ps)).toEqual(closed);
  });
  fc.assert(property, { seed: 1 });
});
