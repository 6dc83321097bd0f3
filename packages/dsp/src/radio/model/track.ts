/** How a quantity drifts: the variance that each symbol adds to its value, and to its slope. */
export interface Wander {
  readonly value: number;
  readonly slope: number;
}

export const still: Wander = { value: 0, slope: 0 };

/** A slowly changing quantity, with one value for each symbol. */
export interface Track {
  readonly values: Float64Array;
  /** The change over one symbol, at either end. Beyond its ends a track runs straight. */
  readonly firstSlope: number;
  readonly lastSlope: number;
  readonly wander: Wander;
}

export function straight(value: number, slope: number, wander = still): Track {
  return { values: Float64Array.of(value), firstSlope: slope, lastSlope: slope, wander };
}

export const lastOf = ({ values }: Track) => values[values.length - 1];

export const meanSlope = (track: Track) => (track.firstSlope + track.lastSlope) / 2;

/** Entries `first` to `end` − 1, which may lie beyond the track's ends. */
export function portion(track: Track, first: number, end: number): Track {
  const { values: known, firstSlope, lastSlope } = track;
  const last = known.length - 1;
  const values = new Float64Array(end - first);
  for (let k = first; k < end; k++) {
    if (k < 0) values[k - first] = known[0] + k * firstSlope;
    else values[k - first] = k > last ? known[last] + (k - last) * lastSlope : known[k];
  }
  const slopeAt = (k: number) =>
    firstSlope + (lastSlope - firstSlope) * Math.min(Math.max(k / Math.max(last, 1), 0), 1);
  return { values, firstSlope: slopeAt(first), lastSlope: slopeAt(end - 1), wander: track.wander };
}

export function shifted(track: Track, by: number): Track {
  return { ...track, values: track.values.map((value) => value + by) };
}

/** The track from its end to its start, with its values multiplied by `sign`. */
export function mirroredTrack({ values, firstSlope, lastSlope, wander }: Track, sign = 1): Track {
  return {
    values: values.toReversed().map((value) => sign * value),
    firstSlope: -sign * lastSlope,
    lastSlope: -sign * firstSlope,
    wander,
  };
}

/** Noisy readings of how far each value of a track is out. */
export interface Readings {
  readonly errors: Float64Array;
  /** One over each error's variance. Zero where there is no reading. */
  readonly precisions: Float64Array;
}

/** Restless tracks fit anything a little better, so each step up the list must gain these nats. */
const restlessnessCost = 1.5;

/**
 * The Kalman smoother of a value and its slope, under the likeliest of some wanders. `complexity`
 * is the number of nats that the track's freedom is worth.
 */
export function smoothed(
  track: Track,
  readings: Readings,
  wanders: readonly Wander[],
  slopeDeviation: number,
): { track: Track; complexity: number } {
  const count = track.values.length;
  if (history.length < count * kept) history = new Float64Array(2 * count * kept);
  const run = (wander: Wander) => filter(track, readings, wander, slopeDeviation);
  const costs = wanders.map((wander, rank) => run(wander).cost + rank * restlessnessCost);
  const wander = wanders[Math.max(costs.indexOf(Math.min(...costs)), 0)];
  const { complexity, lastSlope } = run(wander);

  // The backward pass of Bryson and Frazier, which inverts nothing.
  const values = new Float64Array(count);
  let [pull, slopePull, firstSlope] = [0, 0, 0];
  for (let k = count - 1, at = k * kept; k >= 0; k--, at -= kept) {
    slopePull += pull;
    const variance = history[at + 2];
    const covariance = history[at + 3];
    pull += history[at + 5] * (history[at + 6] - variance * pull - covariance * slopePull);
    values[k] = history[at] + variance * pull + covariance * slopePull;
    firstSlope = history[at + 1] + covariance * pull + history[at + 4] * slopePull;
  }
  return { track: { values, firstSlope, lastSlope, wander }, complexity };
}

/** For each symbol: the predicted value and slope, their covariance, and the innovation. */
const kept = 7;
let history = new Float64Array(0);

function filter(track: Track, readings: Readings, wander: Wander, slopeDeviation: number) {
  const { values } = track;
  const { errors, precisions } = readings;
  let value = values[0];
  let slope = track.firstSlope;
  let variance = 1;
  let covariance = 0;
  let slopeVariance = slopeDeviation ** 2;
  let misfit = 0;
  let complexity = 0;
  let product = 1;
  for (let k = 0, at = 0; k < values.length; k++, at += kept) {
    const innovation = values[k] + errors[k] - value;
    const growth = 1 + precisions[k] * variance;
    const weight = precisions[k] / growth;
    history[at] = value;
    history[at + 1] = slope;
    history[at + 2] = variance;
    history[at + 3] = covariance;
    history[at + 4] = slopeVariance;
    history[at + 5] = weight;
    history[at + 6] = innovation;
    misfit += (weight * innovation * innovation) / 2;
    product *= growth;
    if (product > 1e200) [complexity, product] = [complexity + Math.log(product) / 2, 1];

    slope += covariance * weight * innovation;
    value += variance * weight * innovation + slope;
    slopeVariance -= covariance * covariance * weight;
    covariance /= growth;
    variance = variance / growth + 2 * covariance + slopeVariance + wander.value;
    covariance += slopeVariance;
    slopeVariance += wander.slope;
  }
  complexity += Math.log(product) / 2;
  return { cost: misfit + complexity, complexity, lastSlope: slope };
}
