import { Random } from '@siglab/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { faultedModel } from '../earth/faulted.ts';
import { dot, fieldOf } from '../fields.ts';
import { whiteNoise } from '../traces.ts';
import { coarseGrid } from './coarse-grid.ts';
import { Layering, slopesOf } from './layering.ts';
import { penalty } from './penalty.ts';
import { preconditioner } from './preconditioner.ts';
import { inversionSchema } from './settings.ts';
import { Unknowns } from './unknowns.ts';

const settings = inversionSchema.parse({});
const side = fc.integer({ min: 2, max: 20 });

/** Checks a property on random grids, with vectors of noise to try it on. */
function onAnyGrid(check) {
  const property = fc.property(side, side, fc.nat(), (rows, columns, seed) => {
    const random = Random.fromSeed(seed);
    const model = faultedModel(rows, columns, random);
    const noise = (shape = [2, rows, columns]) => whiteNoise(shape, random);
    const unknowns = new Unknowns(model, settings);
    check({ model, noise, unknowns, layering: new Layering(slopesOf(model.vp)) });
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
}

test('the slope of dipping beds is found, and a point is smoothed along them', () => {
  const slopes = slopesOf(fieldOf([60, 60], (row, column) => Math.sin((row - 0.5 * column) / 4)));
  expect(slopes.values[30 * 60 + 30]).toBeCloseTo(0.5, 1);
  const point = fieldOf([60, 60], (row, column) => Number(row === 30 && column === 30));
  const smooth = new Layering(slopes).smooth(point.values, { along: 20, across: 1 });
  const column = Array.from({ length: 60 }, (_, row) => smooth[row * 60 + 40]);
  expect(column.indexOf(Math.max(...column))).toBe(35);
});

test('the preconditioner is symmetric and positive', () => {
  onAnyGrid(({ noise, ...rest }) => {
    const times = preconditioner({ ...rest, wavelengthCells: 40, probe: noise().values }, settings);
    const [a, b] = [noise().values, noise().values];
    expect(dot(a, times(b))).toBeCloseTo(dot(b, times(a)), 3);
    expect(dot(a, times(a))).toBeGreaterThan(0);
  });
});

test("the penalty's gradient matches finite differences", () => {
  onAnyGrid(({ noise, unknowns, layering }) => {
    const [offset, direction] = [noise().values, noise().values];
    const at = (length) => {
      const x = unknowns.first.map((it, i) => it + 0.1 * offset[i] + length * direction[i]);
      return penalty(x, unknowns, layering, settings);
    };
    const slope = (at(1e-3).value - at(-1e-3).value) / 2e-3;
    expect(slope).toBeCloseTo(dot(at(0).gradient, direction), 1);
  });
});

test('a coarse grid keeps a uniform field, and spreads by its adjoint', () => {
  onAnyGrid(({ model: { vp }, noise }) => {
    const { rows, columns, restrict, spread } = coarseGrid(vp.shape, 2);
    expect(new Set(restrict(fieldOf(vp.shape, () => 3)).values)).toEqual(new Set([3]));
    const [fine, coarse] = [noise(vp.shape), noise([rows, columns])];
    expect(dot(restrict(fine).values, coarse.values)).toBeCloseTo(
      dot(fine.values, spread(coarse).values),
      4,
    );
  });
});
