/** Tests of where a lock stops holding. */
import { type Baseband, meanPower, type Span, spanOf, within } from '../model/baseband.ts';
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

/** By the median, which a stretch out of lock hardly moves. */
export function typicalNoise({ residual: { values } }: Fit): number {
  const powers = new Float64Array(Math.max(values.length >> 5, 1)).map((_, at) =>
    meanPower(values.subarray(32 * at, 32 * (at + 1))),
  );
  return powers.sort()[powers.length >> 1];
}

/**
 * When a source's level has moved by 2.5 dB for good. A tracker answers a source that stops by
 * shrinking it to nothing, or by sharing the other one out, and neither leaves a residual.
 */
function fadesAt(source: Source, from: number): number {
  const {
    level: { values },
    time,
  } = source;
  const first = Math.min(Math.max(indexAt(source, from), 1), values.length);
  const last = values.findLastIndex((level) => Math.abs(level - values[first - 1]) < 0.29);
  return time.values.at(last + 1) ?? Infinity;
}

/**
 * Page's test for the time after `from` at which the residual rises for good. A click does not
 * count.
 */
export function heldUntil(
  { residual: { start, values }, sources }: Fit,
  from: number,
  noisePower: number,
) {
  const weakest = Math.min(...sources.map(amplitudeOf)) ** 2;
  const threshold = 2 * noisePower + 3 * weakest * toleranceOf(bitsOf(sources));
  const end = Math.min(values.length / 2, ...sources.map((it) => fadesAt(it, from) - start));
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
export function silenceAfter(signal: Baseband, from: number, sources: readonly Source[]): number {
  const step = 4 * longestPeriod(sources);
  const least = 0.15 * powerOf(sources);
  for (let time = from, quiet = 0; time + step < spanOf(signal).to; time += step) {
    const power = meanPower(within(signal, { from: time, to: time + step }).values);
    quiet = power < least ? quiet + 1 : 0;
    if (quiet === 6) return time - 5 * step;
  }
  return Infinity;
}

/**
 * The times in a span at which the residual leaps for a moment. The lock has held, but lost samples
 * that happen to be a whole number of symbols show in no other way.
 */
export function clicksIn(fit: Fit, span: Span): number[] {
  const { start, values } = within(fit.residual, span);
  const threshold = 5 * typicalNoise(fit) + 0.004 * powerOf(fit.sources);
  const apart = 16 * longestPeriod(fit.sources);
  const clicks: number[] = [];
  for (let n = 0, power = 0; 2 * n < values.length; n++) {
    power += (values[2 * n] ** 2 + values[2 * n + 1] ** 2 - power) / 6;
    if (power > threshold && start + n > (clicks.at(-1) ?? -Infinity) + apart)
      clicks.push(start + n);
  }
  return clicks;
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
  const clicks = clicksIn(fit, { from, to: Infinity });
  return clicks.find((time) => !before.some(isRestless) || isReversed(time)) ?? Infinity;
}
