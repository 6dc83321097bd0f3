/** Ways to describe one spectrum to a classifier. None looks at a label or at another spectrum. */
import {
  bladeCounts,
  chancesOf,
  inverseRealFft,
  meanOf,
  medianOf,
  powerOf,
  realFft,
} from '@siglab/dsp';
import { cleanRanking, cluesOfReal } from './fit-propeller.ts';

/** Below 0.6 Hz some spectra are blank. */
const firstBin = 6;

/** The log spectrum less its median: what the baselines see. */
export function logSpectrumOf(amplitudes: Float32Array): Float64Array {
  const logs = logsOf(amplitudes);
  const middle = medianOf(logs);
  return logs.map((value) => value - middle);
}

/** The ship, apart from how loud it was and for how long it was heard. */
export function shapeViewsOf(amplitudes: Float32Array): Float64Array[] {
  const logs = logSpectrumOf(amplitudes);
  const around = (k: number) => logs.subarray(Math.max(k - 15, 0), k + 16);
  const continuum = blurred(
    logs.map((_, k) => medianOf(around(k))),
    5,
  );
  const detail = logs.map((value, k) => value - continuum[k]);
  const noise = roughnessOf(logs);
  const lines = detail.map((value) => Math.log1p(Math.max(value / noise - 1.5, 0)));
  const depths = detail.map((value) => Math.max(Math.expm1(value) - noise, 0));
  const edges = [0, 15, 40, 90, 150, 280, logs.length];
  const deepest = Float64Array.from(edges.slice(1), (end, band) => {
    const top = detail.slice(edges[band], end).sort().subarray(-3);
    return Math.log(Math.max(meanOf(top) + 0.02, 0.01));
  });
  // The lines' autocorrelation peaks at their spacing, wherever they lie.
  const power = powerOf(realFft(standardised(lines), 1024));
  const spectrum = Float64Array.from({ length: 2 * power.length }, (_, i) =>
    i % 2 ? 0 : power[i / 2],
  );
  return [
    onLogAxis(continuum, 16),
    continuum.filter((_, k) => k % 20 === 0),
    deepest,
    standardised(detail),
    standardised(blurred(onLogAxis(detail, 200), 1)),
    standardised(blurred(lines, 1)),
    standardised(blurred(onLogAxis(lines, 200), 1.5)),
    blurred(onLogAxis(lines, 200), 6).map(Math.sqrt),
    standardised(blurred(onLogAxis(depths, 200), 1.5).map(Math.sqrt)),
    standardised(inverseRealFft(spectrum, 1024).subarray(5, 200)),
    inBands(logs, medianOf).map((level, _, levels) => level - levels[levels.length - 1]),
    inBands(detail, (band) => Math.log(Math.hypot(...band))),
    ...combViewsOf(amplitudes, detail),
  ];
}

/** The shaft rate, and the depth of each of its harmonics, averaged over the likely combs. */
function combViewsOf(amplitudes: Float32Array, detail: Float64Array): Float64Array[] {
  const { candidates } = cluesOfReal({ amplitudes });
  const chances = chancesOf(candidates, cleanRanking());
  const { length } = bladeCounts;
  const weights = Float64Array.from(candidates, (_, i) =>
    Math.sqrt(meanOf(chances.subarray(i * length, (i + 1) * length))),
  );
  const view = (size: number, valueOf: (shaftHz: number, i: number) => number) =>
    new Float64Array(size).map((_, i) => {
      const terms = weights.map((weight, at) => weight * valueOf(candidates[at].shaftHz, i));
      return Math.sqrt(meanOf(terms) / meanOf(weights));
    });
  return [
    view(24, (hz, i) => Math.exp(-0.5 * ((Math.log(hz) + 0.4 - 0.14 * i) / 0.12) ** 2)),
    view(12, (hz, i) => Math.max(detail[Math.round(10 * hz * (i + 1)) - firstBin] ?? 0, 0)),
  ];
}

function inBands(values: Float64Array, measure: (band: Float64Array) => number): Float64Array {
  const edges = [0.6, 2.5, 6, 12, 20, 30, 40, 50].map((hz) => Math.round(10 * hz) - firstBin);
  return Float64Array.from(edges.slice(1), (end, band) =>
    measure(values.subarray(edges[band], end)),
  );
}

/** Its level, and its roughness, which falls with the length of the recording. */
export function recordingViewsOf(amplitudes: Float32Array): Float64Array[] {
  const logs = logsOf(amplitudes);
  const level = Float64Array.of(medianOf(logs));
  const roughness = Float64Array.of(Math.log(roughnessOf(logs)));
  // Twice each, or the many views of its shape would drown them.
  return [level, level, roughness, roughness, inBands(logs, medianOf)];
}

const logsOf = (amplitudes: Float32Array) =>
  Float64Array.from(amplitudes.subarray(firstBin), Math.log);

/** The mean step from bin to bin, without the lowest bins and the largest steps, which are lines. */
function roughnessOf(logs: Float64Array): number {
  const steps = logs.slice(61).map((value, k) => Math.abs(value - logs[60 + k]));
  return 1.15 * meanOf(steps.sort().subarray(0, 0.85 * steps.length));
}

function standardised(values: Float64Array): Float64Array {
  const mean = meanOf(values);
  const centred = values.map((value) => value - mean);
  const norm = Math.hypot(...centred) || 1;
  return centred.map((value) => value / norm);
}

/** By a Gaussian with this standard deviation. */
function blurred(values: Float64Array, width: number): Float64Array {
  const reach = Math.ceil(3 * width);
  const taps = Float64Array.from({ length: reach + 1 }, (_, i) =>
    Math.exp(-0.5 * (i / width) ** 2),
  );
  return values.map((_, k) => {
    let total = 0;
    let weight = 0;
    for (let i = Math.max(k - reach, 0); i <= k + reach && i < values.length; i++) {
      total += taps[Math.abs(i - k)] * values[i];
      weight += taps[Math.abs(i - k)];
    }
    return total / weight;
  });
}

/** Means over equal steps of log frequency, on which a change of speed is a shift. */
function onLogAxis(values: Float64Array, count: number): Float64Array {
  const ratio = (firstBin + values.length) / firstBin;
  const edge = (i: number) => Math.min(firstBin * (ratio ** (i / count) - 1), values.length);
  return new Float64Array(count).map((_, i) => {
    const [from, to] = [edge(i), edge(i + 1)];
    let total = 0;
    for (let k = Math.floor(from); k < to; k++) {
      total += values[k] * (Math.min(k + 1, to) - Math.max(k, from));
    }
    return total / (to - from);
  });
}
