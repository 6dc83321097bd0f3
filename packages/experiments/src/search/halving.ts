import { z } from 'zod';

export const halvingSchema = z
  .strictObject({
    minBudget: z.int().min(1),
    maxBudget: z.int().min(1),
    /** Each rung keeps one point in this many, and gives it this many times the budget. */
    factor: z.int().min(2).default(3),
  })
  .refine(
    ({ minBudget, maxBudget }) => minBudget < maxBudget,
    'Halving needs a least budget below its greatest',
  );

export type Halving = z.output<typeof halvingSchema>;

/** Points that are compared on one budget. Without halving there is one rung, and no budget. */
export interface Rung {
  points: number;
  budget?: number;
}

/** Successive halving (Jamieson and Talwalkar, 2016). The last rung has the whole budget. */
export function rungsOf(points: number, halving?: Halving): Rung[] {
  if (!halving) return [{ points }];
  const { minBudget, maxBudget, factor } = halving;
  const rungs: Rung[] = [];
  let [left, budget] = [points, minBudget];
  // A lone survivor has no rival, and a rung just below the last would nearly double its cost.
  while (left > 1 && (rungs.length === 0 || budget * Math.sqrt(factor) <= maxBudget)) {
    rungs.push({ points: left, budget });
    [left, budget] = [Math.ceil(left / factor), budget * factor];
  }
  return [...rungs, { points: left, budget: maxBudget }];
}
