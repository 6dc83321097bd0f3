import { BadInputError, distinct } from '@siglab/core';
import { between, tidy } from './axis.ts';
import type { Dimension, Point, SearchSpace } from './space.ts';

/** The most points that any search may have. */
export const maxPoints = 10_000;

/** Refuses a grid that is too large without expanding it. */
export function gridOf(space: SearchSpace): Point[] {
  const dimensions = Object.entries(space);
  const counts = dimensions.map(([key, dimension]) => countOf(key, dimension));
  const size = counts.reduce((product, count) => product * BigInt(count), 1n);
  if (size > maxPoints) {
    throw new BadInputError(
      `The grid has ${counts.join(' × ')} = ${size.toLocaleString('en')} points, and the limit ` +
        `is ${maxPoints.toLocaleString('en')}. Use fewer values, or a quasi-random or TPE search.`,
    );
  }
  return dimensions.reduce<Point[]>(
    (points, [key, dimension], at) => {
      const values = valuesOf(dimension, counts[at]);
      return points.flatMap((point) => values.map((value) => ({ ...point, [key]: value })));
    },
    [{}],
  );
}

function countOf(key: string, dimension: Dimension): number {
  if ('choices' in dimension) return dimension.choices.length;
  const { low, high, log, integer, points } = dimension;
  if (integer) return Math.min(points ?? Infinity, high - low + 1);
  if (points !== undefined) return points;
  throw new BadInputError(
    `A grid needs to know how many values of ${key} to take. ` +
      `For five, write ${low}..${high}${log ? ':log' : ''}:5.`,
  );
}

function valuesOf(dimension: Dimension, count: number): unknown[] {
  if ('choices' in dimension) return dimension.choices;
  const { low, high, log, integer } = dimension;
  const isEvery = integer && count === high - low + 1;
  const inner = Array.from({ length: count - 2 }, (_, index) =>
    tidy(dimension, between(low, high, (index + 1) / (count - 1), log && !isEvery)),
  );
  return distinct([low, ...inner, high]);
}
