import { constellations } from '../constellation.ts';
import { type Baseband, spanOf } from './baseband.ts';
import { type Fit, fitOf } from './fit.ts';
import { bitsOf, periodOf, undecided, type Source, toleranceOf } from './source.ts';
import { type Readings, smoothed, still, type Wander } from './track.ts';

/** From a good oscillator to a satellite's Doppler shift and a poor one's phase noise. */
const phaseWanders: Wander[] = [
  still,
  { value: 1e-5, slope: 1e-9 },
  { value: 1e-4, slope: 1e-8 },
  { value: 2e-5, slope: 1e-6 },
  { value: 7e-4, slope: 1e-6 },
  { value: 1e-4, slope: 3e-5 },
  { value: 3e-4, slope: 3e-4 },
  { value: 5e-3, slope: 1e-5 },
];
const levelWanders: Wander[] = [still, { value: 3e-6, slope: 0 }, { value: 1e-4, slope: 0 }];
const timeWanders: Wander[] = [still, { value: 2e-5, slope: 1e-10 }];

/**
 * One Gauss-Newton step on every source's time, phase and level, with the symbols held. Each symbol
 * gives its own reading, and a smoother joins them. If the sources are steady, nothing drifts and
 * the symbol rates are all but fixed. `rateDoubt` is the share by which one may be out.
 */
export function refit(signal: Baseband, fit: Fit, isSteady = false, rateDoubt?: number): Fit {
  const { sources, complexity } = retracked(fit, isSteady, rateDoubt);
  return fitOf(signal, sources, complexity);
}

/** The same, but the residual stays that of the former tracks, which is quicker. */
export function retracked(fit: Fit, isSteady = false, rateDoubt?: number): Fit {
  // A dense mixture cannot have locked if a rate is far out.
  const clockDoubt = rateDoubt ?? (isSteady ? 2e-5 : 0.2 * toleranceOf(bitsOf(fit.sources)));
  const allowed = (wanders: Wander[]) => (isSteady ? [still] : wanders);
  let complexity = 0;
  const sources = fit.sources.map((source, at): Source => {
    const readings = readingsOf(fit, at);
    const time = smoothed(
      source.time,
      readings.time,
      allowed(timeWanders),
      clockDoubt * periodOf(source),
    );
    const phase = smoothed(source.phase, readings.phase, allowed(phaseWanders), 0.02);
    const level = smoothed(source.level, readings.level, allowed(levelWanders), 0);
    complexity += time.complexity + phase.complexity + level.complexity;
    return { ...source, time: time.track, phase: phase.track, level: level.track };
  });
  return { ...fit, sources, complexity };
}

/** How far out each symbol of one of a fit's sources finds its time, phase and level to be. */
export function readingsOf(fit: Fit, which: number) {
  const source = fit.sources[which];
  const { outputs, slopes, energy, curvature } = fit.matches[which];
  const { symbols } = source;
  const { points } = constellations[source.modulation];
  const { from, to } = spanOf(fit.residual);
  const blank = (precisions = new Float64Array(symbols.length)) =>
    ({ errors: new Float64Array(symbols.length), precisions }) satisfies Readings;
  const [time, phase] = [blank(), blank()];
  const level = blank(phase.precisions);
  for (let k = 0; k < symbols.length; k++) {
    const at = source.time.values[k];
    if (symbols[k] === undecided || at < from || at >= to) continue;
    const re = points[2 * symbols[k]];
    const im = points[2 * symbols[k] + 1];
    const gain = energy * Math.exp(2 * source.level.values[k]);
    const power = (re * re + im * im) * gain;
    const slopePower = steepness(symbols, points, k) * curvature * gain;
    level.errors[k] = (re * outputs[2 * k] + im * outputs[2 * k + 1]) / power;
    phase.errors[k] = (re * outputs[2 * k + 1] - im * outputs[2 * k]) / power;
    time.errors[k] = (re * slopes[2 * k] + im * slopes[2 * k + 1]) / slopePower;
    phase.precisions[k] = (2 * power) / fit.noisePower;
    time.precisions[k] = (2 * slopePower) / fit.noisePower;
  }
  return { time, phase, level };
}

/**
 * The power of the waveform's slope just after symbol k, over its mean for random symbols. A clock
 * shows only in changes: a preamble that alternates has nearly three times that mean, and a run of
 * one symbol has none.
 */
function steepness(symbols: Int32Array, points: Float32Array, k: number): number {
  if (!(Math.min(symbols[k - 1], symbols[k + 1], symbols[k + 2]) > undecided)) return 1;
  let power = 0.05;
  for (let part = 0; part < 2; part++) {
    const near = points[2 * symbols[k + 1] + part] - points[2 * symbols[k] + part];
    const far = points[2 * symbols[k + 2] + part] - points[2 * symbols[k - 1] + part];
    power += (0.68 * near - 0.15 * far) ** 2;
  }
  return power;
}
