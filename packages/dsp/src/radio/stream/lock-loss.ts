/** Tests of where a lock stops holding. */
import { type Baseband, meanPower, spanOf, within } from '../model/baseband.ts';
import type { Fit } from '../model/fit.ts';
import {
  amplitudeOf,
  bitsOf,
  indexAt,
  isRestless,
  over,
  longestPeriod,
  powerOf,
  type Source,
  toleranceOf,
} from '../model/source.ts';
import { lastOf } from '../model/track.ts';
import { clicksIn } from './clicks.ts';

/**
 * When a source's level has moved by 2.5 dB for good. A tracker answers a source that stops by
 * shrinking it to nothing, or by sharing the other one out, and neither leaves a residual.
 */
export function fadesAt({ sources }: Fit, from: number): number {
  const times = sources.map((source) => {
    const { values } = source.level;
    const first = Math.min(Math.max(indexAt(source, from), 1), values.length);
    const last = values.findLastIndex((level) => Math.abs(level - values[first - 1]) < 0.29);
    return source.time.values.at(last + 1) ?? Infinity;
  });
  return Math.min(...times);
}

/** Page's test for when, after `from`, the residual rises for good. A click does not count. */
export function heldUntil(fit: Fit, from: number, noisePower: number): number {
  const { sources } = fit;
  const { start, values } = fit.residual;
  const weakest = Math.min(...sources.map(amplitudeOf)) ** 2;
  const threshold = 2 * noisePower + 3 * weakest * toleranceOf(bitsOf(sources));
  const end = Math.min(values.length / 2, fadesAt(fit, from) - start);
  let [score, best, until] = [0, 0, from];
  for (let n = Math.max(Math.ceil(from) - start, 0); n < end; n++) {
    score += 1 - Math.min((values[2 * n] ** 2 + values[2 * n + 1] ** 2) / threshold, 4);
    if (score < best) continue;
    best = score;
    until = start + n + 1;
  }
  return until;
}

/**
 * When the signal has gone. Two sources with like delays could otherwise go on, cancelling each
 * other.
 */
export function silenceAfter(signal: Baseband, from: number, { sources, noisePower }: Fit): number {
  const step = 4 * longestPeriod(sources);
  const least = 0.15 * powerOf(sources) + 1.5 * noisePower;
  for (let time = from, quiet = 0; time + step < spanOf(signal).to; time += step) {
    const power = meanPower(within(signal, { from: time, to: time + step }).values);
    quiet = power < least ? quiet + 1 : 0;
    if (quiet === 6) return time - 5 * step;
  }
  return Infinity;
}

/**
 * When two sources may have changed places. Lost samples can put each on the other's clock, and a
 * loose tracker would follow. So it may not pass a click if they were steady before, or their
 * balance is reversed.
 */
export function exchangeAfter(fit: Fit, from: number, before: readonly Source[]): number {
  if (before.length < 2) return Infinity;
  const balance = (sources: readonly Source[], time: number) => {
    const [one, other] = sources.map((it) => lastOf(over(it, { from: time, to: time }).level));
    return one - other;
  };
  const apart = 64 * longestPeriod(before);
  const isReversed = (time: number) => {
    const [old, now] = [balance(before, from), balance(fit.sources, time + apart)];
    return Math.abs(old) > 0.1 && Math.abs(now + old) < Math.abs(old) / 2;
  };
  const clicks = clicksIn(fit, { from, to: Infinity }).map((click) => click.from);
  return clicks.find((time) => !before.some(isRestless) || isReversed(time)) ?? Infinity;
}

/** Under much noise no click shows, but a steady pair that has changed places fits worse. */
export function mayBeExchanged({ residual }: Fit, from: number, last: Fit): boolean {
  if (last.sources.length < 2 || last.sources.some(isRestless)) return false;
  return meanPower(within(residual, { from, to: Infinity }).values) > 1.25 * last.noisePower;
}
