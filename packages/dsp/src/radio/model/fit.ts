import { constellations } from '../constellation.ts';
import { type Baseband, meanPower, powerSpectrum, type Span, within } from './baseband.ts';
import {
  addWaveform,
  bitsOf,
  columnsOf,
  correlate,
  longestPeriod,
  periodOf,
  undecided,
  type Source,
} from './source.ts';

/** Some sources, and what is left of the signal without them. */
export interface Fit {
  readonly sources: readonly Source[];
  readonly matches: readonly Match[];
  /** It stops short of the sources' ends, where symbols beyond them still reach. */
  readonly residual: Baseband;
  /** The residual's, in one sample. */
  readonly noisePower: number;
  /** The nats that it takes to describe the tracks, once they have been fitted. */
  readonly complexity: number;
}

/** What one source's matched filter sees in the residual. */
export interface Match {
  /** Of the residual, and of its slope in time: [symbols, 2]. */
  readonly outputs: Float64Array;
  readonly slopes: Float64Array;
  /** Of one pulse at unit amplitude, and the share of that in its slope. */
  readonly energy: number;
  readonly curvature: number;
}

/** So many symbols at either end of a run are left out of the residual. */
export const edgeSymbols = 4;
/** No model is better than this share of the signal's power, and the arithmetic needs a floor. */
const leastNoise = 1e-4;

/** From the first symbol of any source to just after the last. */
export function extentOf(sources: readonly Source[]): Span {
  const times = sources.map(({ time }) => time.values);
  return {
    from: Math.min(...times.map((values) => values[0])),
    to: Math.max(...times.map((values) => values[values.length - 1])) + 1e-6,
  };
}

export function fitOf(signal: Baseband, sources: readonly Source[], complexity = 0): Fit {
  const { from, to } = extentOf(sources);
  const edge = edgeSymbols * longestPeriod(sources);
  const { start, values } = within(signal, { from: from + edge, to: to - edge });
  const residual = { start, values: values.slice() };
  const columns = sources.map((source, at) => columnsOf(source, at));
  sources.forEach((source, at) => addWaveform(residual, source, -1, columns[at]));
  const noisePower = meanPower(residual.values) + leastNoise * meanPower(values) + 1e-30;
  const slope = { start, values: derivative(residual.values) };
  const matches = columns.map((own, at) => {
    const pulse = own.values.subarray(0, 2 * own.width);
    return {
      outputs: correlate(own, residual),
      slopes: correlate(own, slope),
      energy: (own.width * meanPower(pulse)) / Math.exp(2 * sources[at].level.values[0]),
      curvature: meanPower(derivative(pulse)) / meanPower(pulse),
    };
  });
  return { sources, matches, residual, noisePower, complexity };
}

/** Central differences of the sixth order. */
function derivative(values: Float32Array | Float64Array): Float64Array {
  const slopes = new Float64Array(values.length);
  for (let at = 6; at < values.length - 6; at++) {
    slopes[at] =
      (3 / 4) * (values[at + 2] - values[at - 2]) -
      (3 / 20) * (values[at + 4] - values[at - 4]) +
      (1 / 60) * (values[at + 6] - values[at - 6]);
  }
  return slopes;
}

/** Each symbol as the matched filter sees it once all others are taken away: [symbols, 2]. */
export function softPoints({ sources, matches }: Fit, which: number): Float32Array {
  const source = sources[which];
  const { points } = constellations[source.modulation];
  const { outputs, energy } = matches[which];
  const soft = new Float32Array(outputs);
  source.symbols.forEach((symbol, k) => {
    const scale = Math.exp(-2 * source.level.values[k]) / energy;
    soft[2 * k] = soft[2 * k] * scale + (symbol === undecided ? 0 : points[2 * symbol]);
    soft[2 * k + 1] = soft[2 * k + 1] * scale + (symbol === undecided ? 0 : points[2 * symbol + 1]);
  });
  return soft;
}

/** The nats that it takes to name a source's symbols, for each sample. */
const symbolRate = (source: Source) => (bitsOf([source]) * Math.LN2) / periodOf(source);

/**
 * The nats a sample that it takes to describe the signal by this fit. The least is the likeliest.
 */
export function descriptionLength(fit: Fit): number {
  const samples = fit.residual.values.length / 2;
  return fit.sources.reduce(
    (sum, source) => sum + symbolRate(source) + source.response.complexity / samples,
    Math.log(fit.noisePower) + fit.complexity / samples,
  );
}

/**
 * The nats a symbol by which the sources explain the signal better than Gaussian noise of any
 * spectrum does: the least over each source alone and all together. Any symbols can be fitted to
 * noise, but only real ones save more than it costs to name them, so this is positive in lock
 * alone.
 */
export function evidenceOf(fit: Fit): number {
  const { sources, residual, noisePower } = fit;
  const entropy = (values: Float64Array) => {
    const spectrum = powerSpectrum(values, 32);
    return spectrum.reduce((sum, power) => sum + Math.log(power + noisePower / 20), 0) / 32;
  };
  const rest = entropy(residual.values);
  const groups = sources.length > 1 ? [[0], [1], [0, 1]] : [[0]];
  const savings = groups.map((group) => {
    const restored = { ...residual, values: residual.values.slice() };
    for (const at of group) addWaveform(restored, sources[at]);
    const names = group.reduce((sum, at) => sum + symbolRate(sources[at]), 0);
    return entropy(restored.values) - rest - names;
  });
  const freedom = fit.complexity / (residual.values.length / 2);
  return (Math.min(...savings) - freedom) * Math.min(...sources.map(periodOf));
}
