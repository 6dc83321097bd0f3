/** A parameter that is mostly at its `usual` value, and now and then far from it. */
export interface Guess {
  readonly value: number;
  readonly usual: number;
  /** A change by this much would change a wave wholly. */
  readonly unit: number;
  /** In units: how far it can plausibly move. With 0 it is held. */
  readonly range: number;
}

const reweightings = 4;
/** The priors' weight. They ignore a departure of less than about five standard errors. */
const sternness = 3;
const usualSpread = 1e-3;

export const within = (value: number, most: number) => Math.max(-most, Math.min(most, value));

/**
 * One Gauss–Newton step under heavy-tailed priors, which undo a small departure and barely shrink
 * a large one. `curvature` is [n, n], and the cost falls along `slope`. It gives the new values.
 */
export function sparseStep(guesses: Guess[], curvature: Float64Array, slope: Float64Array) {
  const n = guesses.length;
  const values = guesses.map(({ value }) => value);
  const system = new Float64Array(n * (n + 1));
  for (let round = 0; round <= reweightings; round++) {
    for (let i = 0; i < n; i++) {
      const { value, usual, unit, range } = guesses[i];
      const spread = (usualSpread * unit) ** 2 + (values[i] - usual) ** 2;
      const weight = 1 / (unit * (range || 1e-9)) ** 2 + (round === 0 ? 0 : sternness / spread);
      for (let j = 0; j < n; j++) system[i * (n + 1) + j] = curvature[i * n + j];
      system[i * (n + 1) + i] += weight;
      system[i * (n + 1) + n] = slope[i] + weight * (usual - value);
    }
    eliminate(system, n);
    for (let i = 0; i < n; i++) {
      const { value, unit, range } = guesses[i];
      const step = system[i * (n + 1) + n] / system[i * (n + 1) + i];
      values[i] = value + within(step, unit * range);
    }
  }
  return values;
}

/** Gauss–Jordan on an augmented, positive definite system, which needs no pivoting. */
function eliminate(system: Float64Array, n: number): void {
  for (let pivot = 0; pivot < n; pivot++) {
    for (let row = 0; row < n; row++) {
      if (row === pivot) continue;
      const factor = system[row * (n + 1) + pivot] / system[pivot * (n + 1) + pivot];
      for (let j = pivot; j <= n; j++)
        system[row * (n + 1) + j] -= factor * system[pivot * (n + 1) + j];
    }
  }
}
