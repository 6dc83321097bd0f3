/** From a model to the coefficients of the cell, and from their gradients back to the model's. */
import { differenceWeights, type Grid } from './grid.ts';
import type { ElasticModel, ElasticSurvey } from './survey.ts';

/** 1 / (λ + μ), 1 / μ and ρ: the quantities that are averaged between nodes. */
type Inverse = 'bulk' | 'shear' | 'buoyancy';
type Term = readonly [Inverse, rowsDown: number, columnsRight: number];

/** Each coefficient is a harmonic mean over nodes, so a shear stress beside water stays zero. */
const means = {
  bulk: [['bulk', 0, 0]],
  shear: [['shear', 0, 0]],
  shearXz: [
    ['shear', 0, 0],
    ['shear', 0, 1],
    ['shear', 1, 0],
    ['shear', 1, 1],
  ],
  buoyancyX: [
    ['buoyancy', 0, 0],
    ['buoyancy', 0, 1],
  ],
  buoyancyZ: [
    ['buoyancy', 0, 0],
    ['buoyancy', 1, 0],
  ],
} as const satisfies Record<string, readonly Term[]>;
export type Mean = keyof typeof means;
export type Coefficient = Mean | 'longitudinal';
export type Medium = Record<Mean, Float32Array>;

/** With σzz = 0, σxx = 4μ(λ + μ)/(λ + 2μ) · εxx, which both moduli give by taking this mean. */
const surfaceMean: readonly Term[] = [...means.bulk, ...means.shear];

export const forEachMean = <Value>(make: (name: Mean) => Value): Record<Mean, Value> => ({
  bulk: make('bulk'),
  shear: make('shear'),
  shearXz: make('shearXz'),
  buoyancyX: make('buoyancyX'),
  buoyancyZ: make('buoyancyZ'),
});

/** The cell's derivatives leave out the first weight and the spacing, so its coefficients hold them. */
export const derivativeScale = (survey: ElasticSurvey, grid: Grid) =>
  differenceWeights[grid.order][0] / survey.spacingMetres;

/** Goes through the terms of a mean, a row at a time. The model's edges continue into the layers. */
function forEachTerm(
  { z, x, freeSurface, origin, pitch }: Grid,
  name: Mean,
  visit: (
    inverse: Inverse,
    share: number,
    place: number,
    node: number,
    columns: Int32Array,
  ) => void,
): void {
  const nearest = (i: number, { before, model }: Grid['x']) =>
    Math.max(0, Math.min(model - 1, i - before));
  const columns = [0, 1].map((right) =>
    Int32Array.from({ length: x.all }, (_, i) => nearest(i + right, x)),
  );
  for (let row = 0; row < z.all; row++) {
    const isSurface = freeSurface && row === 0 && (name === 'bulk' || name === 'shear');
    const terms: readonly Term[] = isSurface ? surfaceMean : means[name];
    for (const [inverse, down, right] of terms) {
      const node = nearest(row + down, z) * x.model;
      visit(inverse, 1 / terms.length, origin + row * pitch, node, columns[right]);
    }
  }
}

export function mediumOf(model: ElasticModel, survey: ElasticSurvey, grid: Grid): Medium {
  const [vp, vs, density] = [model.vp.values, model.vs.values, model.density.values];
  const [bulk, shear] = [new Float32Array(vp.length), new Float32Array(vp.length)];
  for (let i = 0; i < vp.length; i++) {
    bulk[i] = 1 / (density[i] * (vp[i] ** 2 - vs[i] ** 2));
    shear[i] = 1 / (density[i] * vs[i] ** 2);
  }
  const inverses = { bulk, shear, buoyancy: density };
  const scale = survey.stepSeconds * derivativeScale(survey, grid);
  return forEachMean((name) => {
    const values = new Float32Array(grid.size);
    forEachTerm(grid, name, (inverse, share, place, node, columns) => {
      const from = inverses[inverse];
      for (let i = 0; i < columns.length; i++) values[place + i] += share * from[node + columns[i]];
    });
    for (let i = 0; i < values.length; i++) if (values[i] > 0) values[i] = scale / values[i];
    return values;
  });
}

/** λ + 2μ. On a free surface the P wave's stress is 2μ · εxx, and εzz counts as zero. */
export function longitudinalOf(
  { bulk, shear, shearXz }: Medium,
  { freeSurface, origin, pitch }: Grid,
): Float32Array {
  return bulk.map((it, i) => (freeSurface && i < origin + pitch ? 2 * shearXz[i] : it + shear[i]));
}

/**
 * The chain rule. `images` holds c · ∂L/∂ln c for each coefficient c, which is what the adjoint's
 * sums give; one that it lacks is taken as fixed.
 */
export function modelGradient(
  images: Partial<Record<Mean, Float64Array>>,
  model: ElasticModel,
  survey: ElasticSurvey,
  grid: Grid,
): ElasticModel {
  const { shape } = model.vp;
  const [vp, vs, density] = [model.vp.values, model.vs.values, model.density.values];
  const [bulk, shear, buoyancy] = [0, 1, 2].map(() => new Float64Array(vp.length));
  const byInverse = { bulk, shear, buoyancy };
  const scale = survey.stepSeconds * derivativeScale(survey, grid);
  forEachMean((name) => {
    const image = images[name];
    if (!image) return;
    forEachTerm(grid, name, (inverse, share, place, node, columns) => {
      const [to, factor] = [byInverse[inverse], -share / scale];
      for (let i = 0; i < columns.length; i++) to[node + columns[i]] += factor * image[place + i];
    });
  });

  const [byVp, byVs, byDensity] = [0, 1, 2].map(() => new Float32Array(vp.length));
  for (let i = 0; i < vp.length; i++) {
    const [k, mu] = [density[i] * (vp[i] ** 2 - vs[i] ** 2), density[i] * vs[i] ** 2];
    const [byK, byMu] = [-bulk[i] / k ** 2, mu > 0 ? -shear[i] / mu ** 2 : 0];
    byVp[i] = 2 * density[i] * vp[i] * byK;
    byVs[i] = 2 * density[i] * vs[i] * (byMu - byK);
    if (images.buoyancyX) byDensity[i] = buoyancy[i] + (k * byK + mu * byMu) / density[i];
  }
  return {
    vp: { shape, values: byVp },
    vs: { shape, values: byVs },
    density: { shape, values: byDensity },
  };
}
