import { constellations } from '../constellation.ts';
import { type Baseband, lagProduct, spanOf } from './baseband.ts';
import { denoised } from './denoise-response.ts';
import { type Fit, fitOf } from './fit.ts';
import { sinc, tableDensity, tapCount, tapReach, tapsOf } from './response.ts';
import { amplitudeOf, periodOf, undecided, type Source } from './source.ts';
import { meanSlope, shifted } from './track.ts';

/**
 * Measures each source's response from the residual, with the symbols held. Earlier measurements
 * keep `memory` times their weight, so zero suits samples that have been measured before.
 */
export function remeasure(signal: Baseband, fit: Fit, memory = 0): Fit {
  const sources = fit.sources.map((source): Source => {
    const { response } = source;
    const { errors, energy } = responseErrors(source, fit.residual);
    if (energy < tapCount) return source;
    const fresh = (energy * amplitudeOf(source) ** 2) / fit.noisePower;
    const precision = fresh + memory * (response.measured?.precision ?? 0);
    const taps = tapsOf(response).map((tap, at) => {
      const earlier = response.measured?.taps[at] ?? 0;
      return earlier + (fresh / precision) * (tap + errors[at] - earlier);
    });
    const found = denoised({ taps, precision }, response.rollOff);
    return {
      ...source,
      response: found.response,
      time: shifted(source.time, found.delay * periodOf(source)),
      phase: shifted(source.phase, found.phase),
      level: shifted(source.level, found.level),
    };
  });
  return fitOf(signal, sources, fit.complexity);
}

/** The least-squares change to each tap, [tapCount, 2], and the energy of the symbols behind it. */
function responseErrors(source: Source, residual: Baseband) {
  const { points } = constellations[source.modulation];
  const { from, to } = spanOf(residual);
  const sent = new Float64Array(2 * source.symbols.length);
  source.symbols.forEach((symbol, k) => {
    const time = source.time.values[k];
    if (symbol === undecided || time < from || time >= to) return;
    sent[2 * k] = points[2 * symbol];
    sent[2 * k + 1] = points[2 * symbol + 1];
  });
  const lags = Array.from({ length: tapReach + 1 }, (_, lag) => lagProduct(sent, sent, lag));
  const halves = [0, 0.5].map((delay) => onOwnClock(source, residual, delay));
  const pulls = Array.from({ length: tapCount }, (_, tap) =>
    lagProduct(sent, halves[(tap - tapReach) & 1], (tap - tapReach) >> 1),
  );

  // Gauss-Seidel on the normal equations. The ridge guards against symbols that repeat themselves.
  const energy = lags[0][0];
  const errors = new Float64Array(2 * tapCount);
  for (let sweep = 0; sweep < 4; sweep++) {
    for (let tap = 0; tap < tapCount; tap++) {
      let [re, im] = pulls[tap];
      for (let other = tap & 1; other < tapCount; other += 2) {
        if (other === tap) continue;
        const lag = lags[Math.abs(tap - other) / 2];
        const lagIm = tap > other ? lag[1] : -lag[1];
        re -= lag[0] * errors[2 * other] - lagIm * errors[2 * other + 1];
        im -= lag[0] * errors[2 * other + 1] + lagIm * errors[2 * other];
      }
      errors[2 * tap] = re / (1.03 * energy);
      errors[2 * tap + 1] = im / (1.03 * energy);
    }
  }
  return { errors, energy };
}

/** A signal `delay` symbols after each of a source's symbols, over that source's gain. */
function onOwnClock(source: Source, { start, values }: Baseband, delay: number): Float64Array {
  const resampled = new Float64Array(2 * source.symbols.length);
  const [later, turn] = [delay * periodOf(source) - start, delay * meanSlope(source.phase)];
  for (let k = 0; k < source.symbols.length; k++) {
    const time = source.time.values[k] + later;
    const end = Math.min(Math.ceil(time + sinc.reach), values.length / 2);
    let n = Math.max(Math.ceil(time - sinc.reach), 0);
    let re = 0;
    let im = 0;
    for (let at = Math.round((n - time + sinc.reach) * tableDensity); n < end; n++) {
      re += sinc.table[at] * values[2 * n];
      im += sinc.table[at] * values[2 * n + 1];
      at += tableDensity;
    }
    const scale = Math.exp(-source.level.values[k]);
    const cos = scale * Math.cos(source.phase.values[k] + turn);
    const sin = scale * Math.sin(source.phase.values[k] + turn);
    resampled[2 * k] = re * cos + im * sin;
    resampled[2 * k + 1] = im * cos - re * sin;
  }
  return resampled;
}
