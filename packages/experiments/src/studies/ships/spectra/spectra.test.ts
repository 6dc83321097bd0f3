import { Random } from '@siglab/core';
import { dataSetNamed, readDeepShipDemon, stateOf } from '@siglab/datasets';
import { cluesOf, estimatePropeller, isNearShaftRate } from '@siglab/dsp';
import { expect, test } from 'vitest';
import { bestOf } from '../probabilities.ts';
import { classifiers } from './classifiers.ts';
import { cluesOfReal } from './fit-propeller.ts';
import { harmonicSum } from './harmonic-sum.ts';
import { madeSpectrum } from './made-spectra.ts';
import { minimise } from './minimise.ts';
import { solveDual } from './svm.ts';

/** A noisy spectrum with lines at the first four multiples of a bin. */
const combAt = (bin, random) =>
  Float32Array.from(
    { length: 499 },
    (_, k) => random.uniform(0.9, 1.1) * (k % bin === 0 && k <= 4 * bin ? 3 : 1),
  );

test('the dual solver finds the widest margin, within its bounds', () => {
  // With a linear kernel and points at 1, 3 and −2, the nearest point alone sets the slope.
  const points = [1, 3, -2];
  const rows = points.map((a) => Float64Array.from(points, (b) => a * b));
  const slope = (weights) => weights.reduce((sum, weight, i) => sum + weight * points[i], 0);
  expect(slope(solveDual(rows, [1, 1, -1], [9, 9, 9]))).toBeCloseTo(1, 2);
  expect(slope(solveDual(rows, [1, 1, -1], [0.01, 0.01, 0.01]))).toBeCloseTo(0.06, 5);
});

test('minimising a square gives the ridge solution', () => {
  const loss = ([x], gradient) => ((gradient[0] += 2 * (x - 6)), (x - 6) ** 2);
  expect(minimise(loss, 1, 2, 20)[0]).toBeCloseTo(2, 3);
});

test.for(['logisticRegression', 'svm'])('%s learns from its training labels alone', (name) => {
  const random = Random.fromSeed(1);
  const spectra = Array.from({ length: 36 }, (_, at) => combAt(20 + 7 * (at % 3), random));
  const places = [...spectra.keys()];
  const classOf = (place) => (place < 24 ? place % 3 : expect.unreachable());
  const classify = classifiers[name](spectra, { places: places.slice(0, 24), classOf, classes: 3 });
  for (const place of places.slice(24)) expect(bestOf(classify(place))).toBe(place % 3);
});

test('the harmonic sum finds a plain comb', () => {
  const random = Random.fromSeed(1);
  const ship = (bin, blades) => ({ amplitudes: combAt(bin, random), shaftHz: bin / 10, blades });
  const estimate = harmonicSum([ship(15, 5), ship(31, 3), ship(40, 5)]);
  const found = estimate({ amplitudes: combAt(23, random) });
  expect(found).toEqual({ shaftHz: expect.closeTo(2.3, 1), blades: 5 });
});

const hits = (cases) =>
  cases.filter(({ clues, shaftHz }) => isNearShaftRate(estimatePropeller(clues)?.shaftHz, shaftHz));

test('the stored weights suit made spectra that they have not seen', () => {
  const cases = Array.from({ length: 20 }, (_, at) => madeSpectrum(Random.fromSeed(1).stream(at)));
  expect(hits(cases.map((it) => ({ ...it, clues: cluesOf(it.spectrum) }))).length).toBeGreaterThan(
    17,
  );
});

test('the stored weights still suit the real spectra that they were fitted to', ({ skip }) => {
  skip(stateOf(dataSetNamed('deepship-demon')) === 'absent', 'needs deepship-demon in SIGLAB_DATA');
  const some = readDeepShipDemon().filter(({ shaftHz }, at) => shaftHz && at % 8 === 0);
  const right = hits(some.map((it) => ({ ...it, clues: cluesOfReal(it) })));
  expect(right.length / some.length).toBeGreaterThan(0.7);
});
