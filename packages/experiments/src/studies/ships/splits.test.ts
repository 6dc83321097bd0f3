import { Random } from '@siglab/core';
import { loadShips } from '@siglab/datasets';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { divide } from '../../hold-out.ts';
import { shipsSchema } from './config.ts';
import { shipData } from './data.ts';
import { innerFolds } from './selection.ts';

vi.mock('@siglab/datasets', { spy: true });

/** Classes of vessels, each a list of its recordings' lengths in seconds. */
function dataOf(classes, settings) {
  const vessels = classes.flatMap((own, label) => own.map((lengths) => ({ label, lengths })));
  const recordings = vessels.flatMap(({ label, lengths }, vessel) =>
    lengths.map((seconds) => ({ label: `class ${label}`, vessel, seconds, isVesselKnown: true })),
  );
  loadShips.mockReturnValue({ name: 'a fleet', digest: '', recordings });
  return shipData(shipsSchema.parse(settings));
}

const vessel = fc.array(fc.integer({ min: 4, max: 30 }), { minLength: 1, maxLength: 4 });
const fleets = fc
  .tuple(
    fc.array(fc.array(vessel, { minLength: 3, maxLength: 8 }), { minLength: 2, maxLength: 3 }),
    fc.array(fc.array(vessel, { minLength: 1, maxLength: 2 }), { maxLength: 3 }),
  )
  .map(([common, rare]) => [...common, ...rare]);

/** The test against the training data, and each inner fold against the rest of that. */
function boundariesOf({ segments }, outer) {
  const { training, scored } = divide(
    segments,
    outer && { outer, stratified: true, grouped: true },
  );
  const [train, test] = [training, scored].map((places) => places.map((at) => segments[at]));
  const inner = innerFolds(train, 5, Random.fromSeed(0));
  expect(train.length + test.length).toBe(segments.length);
  for (const fold of inner) expect(new Set([...fold.train, ...fold.test])).toEqual(new Set(train));
  return [{ train, test }, ...inner];
}

function shared({ train, test }, unitOf) {
  const learnt = new Set(train.map(unitOf));
  return test.filter((segment) => learnt.has(unitOf(segment)));
}

test('no vessel or recording is on both sides of any fold, outer or inner', () => {
  const outers = fc.option(fc.record({ index: fc.nat(4), count: fc.constant(5) }), {
    nil: undefined,
  });
  fc.assert(
    fc.property(fleets, outers, fc.boolean(), (classes, outer, shuffleLabels) => {
      const data = dataOf(classes, { shuffleLabels });
      const vesselOf = ({ recording }) => data.recordings[recording].vessel;
      for (const fold of boundariesOf(data, outer)) {
        expect(fold.test).not.toEqual([]);
        expect(shared(fold, vesselOf)).toEqual([]);
        expect(shared(fold, ({ recording }) => recording)).toEqual([]);
        expect(new Set(fold.train.map(({ label }) => label))).toEqual(new Set(data.classes));
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('the splits that are labelled as leaking leak just what they say', () => {
  const classes = Array(2).fill(Array(6).fill([12, 12, 12]));
  const leaks = (split) => {
    const data = dataOf(classes, { split });
    const [fold] = boundariesOf(data, { index: 0, count: 5 });
    const units = [(one) => data.recordings[one.recording].vessel, (one) => one.recording];
    return [data.caption, ...units.map((unitOf) => shared(fold, unitOf).length > 0)];
  };
  expect(leaks('recording')).toEqual([
    'Split by recording: 12 vessels in 36 recordings.',
    true,
    false,
  ]);
  expect(leaks('segment')).toEqual(['Split by segment: 12 vessels in 36 recordings.', true, true]);
});

test('a class with one vessel is left out and named, and too few classes are refused', () => {
  const data = dataOf([[[4], [4], [4]], [[8, 8]], [[4], [4]]], {});
  expect(data.classes).toEqual(['class 0', 'class 2']);
  expect(data.note).toMatch(/left out: class 1\./);
  expect(() => dataOf([[[4], [4]], [[8, 8]]], {})).toThrow(/one vessel: class 1/);
});
