/** Empirical mode decomposition (Huang et al., 1998), with a fixed number of sifts for each mode. */

/**
 * The first `count` − 1 intrinsic mode functions and what is left, slowest first. They add up to the
 * signal. Where it runs out of oscillations, the modes between are zero.
 */
export function emd(
  signal: Float32Array | Float64Array,
  count: number,
  sifts = 10,
): Float64Array[] {
  const rest = new Float64Array(signal);
  const [upper, lower] = [new Envelope(rest.length), new Envelope(rest.length)];
  const modes = Array.from({ length: count - 1 }, () => {
    const mode = rest.slice();
    for (let sift = 0; sift < sifts; sift++) {
      findExtrema(mode, upper, lower);
      if (Math.min(upper.knots, lower.knots) < 4) return sift === 0 ? mode.fill(0) : take(mode);
      upper.subtractHalfFrom(mode);
      lower.subtractHalfFrom(mode);
    }
    return take(mode);
  });
  return [rest, ...modes.reverse()];

  function take(mode: Float64Array): Float64Array {
    for (let n = 0; n < rest.length; n++) rest[n] -= mode[n];
    return mode;
  }
}

/** Each envelope also gets a knot just outside either end, level with its nearest extremum. */
function findExtrema(signal: Float64Array, upper: Envelope, lower: Envelope): void {
  let [peaks, troughs] = [1, 1];
  for (let n = 1; n < signal.length - 1; n++) {
    // In noise a branch here could not be predicted, so each place is written and only some are kept.
    const rose = Number(signal[n] > signal[n - 1]);
    const rises = Number(signal[n + 1] > signal[n]);
    upper.places[peaks] = lower.places[troughs] = n;
    peaks += rose & ~rises;
    troughs += rises & ~rose;
  }
  upper.passThrough(signal, peaks + 1);
  lower.passThrough(signal, troughs + 1);
}

/** A natural cubic spline. Its arrays serve every sift. */
class Envelope {
  knots = 0;
  readonly places: Int32Array;
  private readonly values: Float64Array;
  /** A sixth of the second derivative at each knot. */
  private readonly bends: Float64Array;
  private readonly factors: Float64Array;

  constructor(length: number) {
    const most = Math.ceil(length / 2) + 3;
    this.places = new Int32Array(most);
    [this.values, this.bends, this.factors] = [0, 1, 2].map(() => new Float64Array(most));
  }

  passThrough(signal: Float64Array, knots: number): void {
    const { places, values, bends, factors } = this;
    const last = knots - 1;
    this.knots = knots;
    for (let i = 1; i < last; i++) values[i] = signal[places[i]];
    [places[0], places[last]] = [-1, signal.length];
    [values[0], values[last]] = [values[1], values[last - 1]];

    // The tridiagonal system for the bends, by Thomas's algorithm.
    let slope = 0;
    for (let i = 1; i < last; i++) {
      const left = places[i] - places[i - 1];
      const right = places[i + 1] - places[i];
      const nextSlope = (values[i + 1] - values[i]) / right;
      const pivot = 1 / (2 * (left + right) - left * factors[i - 1]);
      factors[i] = right * pivot;
      bends[i] = (nextSlope - slope - left * bends[i - 1]) * pivot;
      slope = nextSlope;
    }
    bends[last] = 0;
    for (let i = last - 1; i > 0; i--) bends[i] -= factors[i] * bends[i + 1];
  }

  subtractHalfFrom(signal: Float64Array): void {
    const { places, values, bends } = this;
    for (let i = 0; i < this.knots - 1; i++) {
      const start = places[i];
      const width = places[i + 1] - start;
      const linear = (values[i + 1] - values[i]) / width - width * (2 * bends[i] + bends[i + 1]);
      const cubic = (bends[i + 1] - bends[i]) / width;
      for (let t = Number(i === 0); t < width; t++) {
        signal[start + t] -= 0.5 * (values[i] + t * (linear + t * (3 * bends[i] + t * cubic)));
      }
    }
  }
}
