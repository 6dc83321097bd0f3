export interface Summary {
  /** NaN when there is no value. */
  mean: number;
  /** The sample standard deviation, with n − 1 in the divisor; 0 for a single value. */
  std: number;
  n: number;
}

export function summarise(values: readonly number[]): Summary {
  const n = values.length;
  if (n === 0) return { mean: NaN, std: NaN, n };
  // Measured from the first value, so that equal values have exactly their own mean and no spread.
  const mean = values[0] + sum(values.map((value) => value - values[0])) / n;
  const squares = sum(values.map((value) => (value - mean) ** 2));
  return { mean, std: Math.sqrt(squares / Math.max(n - 1, 1)), n };
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
