import { BadInputError, Random } from '@siglab/core';
import { z } from 'zod';
import { axesOf } from './axis.ts';
import { gridOf, maxPoints } from './grid.ts';
import { halvingSchema, type Rung, rungsOf } from './halving.ts';
import { Sampler } from './sampler.ts';
import { type Point, searchSpaceSchema } from './space.ts';

export const searchMethods = ['grid', 'quasi-random', 'tpe'] as const;

export const searchSchema = z.strictObject({
  space: searchSpaceSchema,
  method: z.enum(searchMethods).default('tpe'),
  /** How many points to try. A grid tries all of its own. */
  points: z.int().min(1).max(maxPoints).default(32),
  /** How many points TPE proposes at once. */
  roundSize: z.int().min(1).max(maxPoints).default(4),
  seed: z.int().min(0).default(0),
  halving: halvingSchema.optional(),
});

export type Search = z.output<typeof searchSchema>;

export interface Candidate {
  /** The order in which the point was proposed, from 0. It keeps this on every rung. */
  index: number;
  point: Point;
  /** Only with halving. */
  budget?: number;
}

export interface Evaluated extends Candidate {
  /** Lower is better. One that is not finite marks a failure, which ranks last. */
  loss: number;
}

/** Gives the loss of each candidate of a round, in their order. All have the same budget. */
export type Evaluate = (round: Candidate[]) => Promise<number[]>;

/** How many points get which budget, if none fails. Refuses a search that cannot run. */
export function planSearch(search: Search): Rung[] {
  const { space, method, points, halving } = search;
  if (Object.keys(space).length === 0) {
    throw new BadInputError('There is nothing to search. Give a setting and the values to try.');
  }
  if (method === 'grid') return rungsOf(gridOf(space).length, halving);
  const spaceSize = axesOf(space).reduce((product, { size }) => product * size, 1);
  return rungsOf(Math.min(points, spaceSize), halving);
}

/**
 * Gives each rung's results, best first, so the winner is the first of the last. What is asked of
 * `evaluate` depends only on the search and on its earlier answers: to resume, call this again.
 */
export async function runSearch(search: Search, evaluate: Evaluate): Promise<Evaluated[][]> {
  const [first, ...later] = planSearch(search);
  const score = async (round: Candidate[]) => {
    const losses = await evaluate(round);
    return round.map((candidate, at) => ({ ...candidate, loss: losses[at] }));
  };
  let standing = await explore(search, first, score);
  const rungs = [standing];
  for (const { points, budget } of later) {
    const promoted = standing.slice(0, points).filter(succeeded);
    if (promoted.length === 0) break;
    standing = ranked(await score(promoted.map(({ index, point }) => ({ index, point, budget }))));
    rungs.push(standing);
  }
  return rungs;
}

/** The first rung. TPE learns from it alone, so that it only compares equal budgets. */
async function explore(
  { space, method, roundSize, seed }: Search,
  { points, budget }: Rung,
  score: (round: Candidate[]) => Promise<Evaluated[]>,
): Promise<Evaluated[]> {
  const sampler = new Sampler(axesOf(space), Random.fromSeed(seed).stream('search'));
  let standing: Evaluated[] = [];
  const nextRound = (left: number) => {
    if (method === 'grid') return gridOf(space);
    if (method === 'quasi-random') return sampler.spread(left);
    const indices = standing.map(({ index }) => index);
    const sound = standing.filter(succeeded).length;
    return sampler.adapt(Math.min(left, roundSize), indices.slice(0, sound), indices.slice(sound));
  };
  while (standing.length < points) {
    const done = standing.length;
    const round = nextRound(points - done).map((point, at) => ({
      index: done + at,
      point,
      budget,
    }));
    standing = ranked([...standing, ...(await score(round))]);
  }
  return standing;
}

/** Of equal losses, the point that was proposed first wins. */
function ranked(results: Evaluated[]): Evaluated[] {
  const lossOf = (result: Evaluated) => (succeeded(result) ? result.loss : Infinity);
  return results.toSorted((a, b) => lossOf(a) - lossOf(b) || a.index - b.index);
}

function succeeded({ loss }: Evaluated): boolean {
  return Number.isFinite(loss);
}
