/** Support vector machines on a given kernel, one for each pair of classes. */
import { addScaled } from './minimise.ts';

/** Between two places in a list of examples. */
export type Kernel = (a: number, b: number) => number;

export interface Examples {
  /** Places in that list. */
  readonly places: readonly number[];
  readonly classOf: (place: number) => number;
  readonly classes: number;
}

/** For each cost, what gives an example's votes. A class's cost is raised in proportion to its rarity. */
export function fitSvms(kernel: Kernel, examples: Examples, costs: readonly number[]) {
  const { places, classOf, classes } = examples;
  const members = Array.from({ length: classes }, (_, kind) =>
    places.filter((place) => classOf(place) === kind),
  );
  const pairs = members.flatMap((own, first) =>
    members.slice(0, first).map((others, second) => {
      const both = [...own, ...others];
      const signs = both.map((_, i) => (i < own.length ? 1 : -1));
      // The constant in the kernel stands in for a bias.
      const rows = both.map((a) =>
        new Float64Array(both.length).map((_, j) => kernel(a, both[j]) + 1),
      );
      const shares = both.map((place) => places.length / classes / members[classOf(place)].length);
      const solutions = costs.map((cost) =>
        solveDual(
          rows,
          signs,
          shares.map((it) => cost * it),
        ),
      );
      return { first, second, both, solutions };
    }),
  );
  return costs.map((_, choice) => (place: number): number[] => {
    const votes = new Array<number>(classes).fill(0);
    for (const { first, second, both, solutions } of pairs) {
      const margin = solutions[choice].reduce(
        (total, weight, i) =>
          weight === 0 ? total : total + weight * (kernel(place, both[i]) + 1),
        0,
      );
      // Margins break ties.
      const vote = Math.sign(margin) + 0.1 * Math.tanh(margin);
      votes[first] += vote;
      votes[second] -= vote;
    }
    return votes;
  });
}

/** Dual coordinate descent (Hsieh et al., 2008). Gives each example's multiplier times its sign. */
export function solveDual(rows: Float64Array[], signs: number[], bounds: number[]): Float64Array {
  const [weights, outputs] = [new Float64Array(rows.length), new Float64Array(rows.length)];
  for (let sweep = 0, largest = Infinity; sweep < 200 && largest > 1e-3; sweep++) {
    largest = 0;
    for (let turn = 0; turn < rows.length; turn++) {
      // A stride mixes the two classes, which converges far sooner.
      const i = (turn * 7919) % rows.length;
      const free = signs[i] * weights[i] + (1 - signs[i] * outputs[i]) / rows[i][i];
      const change = signs[i] * Math.min(Math.max(free, 0), bounds[i]) - weights[i];
      if (change === 0) continue;
      weights[i] += change;
      addScaled(outputs, change, rows[i]);
      largest = Math.max(largest, Math.abs(change));
    }
  }
  return weights;
}
