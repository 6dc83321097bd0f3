import type { Random } from '@siglab/core';
import { summarise } from '@siglab/statistics';
import type { Axis, Position } from './axis.ts';
import { ParzenDensity } from './parzen.ts';

export interface History {
  /** Best first. */
  succeeded: Position[];
  failed: Position[];
  /** Proposed in this round. They count as bad, which spreads the round out. */
  pending: Position[];
}

const leastHistory = 8;
const goodShare = 0.15;
const mostGood = 25;
/** Keeps the cost of a proposal bounded. */
const mostBad = 400;
const draws = 12;

/**
 * The tree-structured Parzen estimator (Bergstra et al., 2011), over all axes jointly. Draws
 * positions near the good ones, and orders them by how much likelier they are among the good than
 * among the bad. Gives none until there is enough to learn from.
 */
export function promisingPositions(axes: Axis[], history: History, random: Random): Position[] {
  const { succeeded, failed, pending } = history;
  const known = succeeded.length + failed.length;
  const good = succeeded.slice(0, Math.min(Math.ceil(goodShare * known), mostGood));
  if (known < leastHistory || good.length === 0) return [];
  const bad = thinned([...succeeded.slice(good.length), ...failed, ...pending]);

  // With wider kernels for the bad, as is usual, the ratio peaks on the best point and creeps.
  const widths = axes.map((axis, at) =>
    widthOf(
      axis,
      good.map((position) => position[at]),
      known,
    ),
  );
  const amongGood = new ParzenDensity(axes, good, widths, (rank) => (good.length - rank) ** 2);
  const amongBad = new ParzenDensity(axes, bad, widths, () => 1);
  return Array.from({ length: draws }, () => amongGood.draw(random))
    .map((position) => ({ position, ratio: amongGood.at(position) / amongBad.at(position) }))
    .sort((a, b) => b.ratio - a.ratio)
    .map(({ position }) => position);
}

/** Narrows as the good positions agree and as evidence grows, but still reaches a neighbour. */
function widthOf({ isOrdered, size }: Axis, good: number[], known: number): number {
  if (!isOrdered) return 8 / (8 + good.length);
  return Math.max(0.8 * summarise(good).std, 1.3 / Math.min(known, 1000), 0.4 / size);
}

function thinned(positions: Position[]): Position[] {
  const stride = Math.ceil(positions.length / mostBad);
  return positions.filter((_, rank) => rank % stride === 0);
}
