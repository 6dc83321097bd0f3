import { lockedWidth, overlapSymbols, track } from '../blind/growth.ts';
import { type Baseband, type Span, spanOf } from '../model/baseband.ts';
import { edgeSymbols, evidenceOf, extentOf, type Fit, fitOf, softPoints } from '../model/fit.ts';
import { remeasure } from '../model/measure-response.ts';
import { refit } from '../model/refit.ts';
import { amplitudeOf, bitsOf, indexAt, longestPeriod, mirrored, over, silent, type Source, toleranceOf } from '../model/source.ts';

/** One source's final answer over a span. */
export interface Part {
  /** Which of the lock's sources it is. */
  readonly id: number;
  readonly source: Source;
  /** [symbols, 2] */
  readonly points: Float32Array;
}

/** A span in lock. */
export interface Piece {
  readonly span: Span;
  readonly parts: readonly Part[];
  readonly noisePower: number;
}

/** Samples that can be read up to an end, which is not known before it is reached. */
export interface Samples {
  reach(time: number): number;
  read(span: Span): Baseband;
}

const blockSymbols = 384;
/** So many symbols before a block steady its channel. */
const memorySymbols = 64;
/** In blocks. A response changes slowly, so it is measured only now and then, and averaged. */
const remeasureEvery = 4;
const responseMemory = 0.8;

/** Follows a lock from a time within it, block by block, until it is lost or the samples end. */
export function* follow(samples: Samples, lock: Fit, start: number): Generator<Piece> {
  const period = longestPeriod(lock.sources);
  const margin = 16 * period;
  let ids = lock.sources.map((_, id) => id);
  let [fit, from] = [lock, start];
  let to = Math.max(heldUntil(lock, from, typicalNoise(lock)) - overlapSymbols * period, from);
  for (let block = 0; ; block++) {
    const limit = samples.reach(to + blockSymbols * period);
    const signal = samples.read({ from: to - memorySymbols * period, to: limit + margin });
    // A source that has fallen silent stays until its last pulse has died away.
    const sending = fit.sources.map((source) => silentFrom(source) > to - margin);
    const sources = fit.sources
      .filter((_, at) => sending[at])
      .map((source) => over(source, { from: to - memorySymbols * period, to }));
    const next = sources.length > 0 && advance(signal, { ...fit, sources }, { from: to, to: limit });
    if (!next) {
      const end = heldUntil(fit, from, fit.noisePower) - period;
      if (end > from) yield pieceOf(fit, ids, { from, to: end });
      return;
    }
    if (to > from) yield pieceOf(fit, ids, { from, to });

    ids = ids.filter((_, at) => sending[at]);
    const isWhole = extentOf(next.sources).to - to > (blockSymbols / 2) * period;
    fit = isWhole && block % remeasureEvery === 0 ? remeasure(signal, next, responseMemory) : next;
    const end = extentOf(fit.sources).to;
    if (end + period > samples.reach(limit + period)) {
      yield pieceOf(fit, ids, { from: to, to: limit });
      return;
    }
    [from, to] = [to, end - overlapSymbols * period];
  }
}

/** The lock carried on as far into a span as it holds: cheaply if that gets through, or else with care. */
function advance(signal: Baseband, last: Fit, span: Span): Fit | undefined {
  const period = longestPeriod(last.sources);
  const width = lockedWidth(last.sources);
  const tolerance = toleranceOf(bitsOf(last.sources));
  const attempt = (...how: [noisePower: number, care: Parameters<typeof track>[3]]) => {
    const fit = track(signal, { sources: last.sources, noisePower: how[0] }, span, how[1]);
    const held = heldUntil(fit, span.from, last.noisePower);
    return { fit, end: held > spanOf(fit.residual).to - 4 * period ? span.to : held };
  };
  let best = attempt(last.noisePower, { width, wander: { value: tolerance / 500, slope: tolerance / 1e6 } });
  if (best.end < span.to) {
    const wander = { value: tolerance / 4, slope: tolerance / 2000 };
    const careful = attempt(2 * last.noisePower, { width: 2 * width, wander, mayFallSilent: true });
    if (careful.end > best.end) best = careful;
  }
  const silence = Math.min(...best.fit.sources.map(silentFrom));
  const end = Math.min(best.end, Math.max(silence, span.from) + 3 * overlapSymbols * period);
  if (end < Math.min(span.from + (overlapSymbols + edgeSymbols) * period, span.to)) return undefined;

  const cut = best.fit.sources.map((it) => over(it, { from: it.time.values[0], to: end }));
  const fit = refit(signal, end < span.to ? fitOf(signal, cut) : best.fit);
  return silence < end || evidenceOf(fit) > 0 ? fit : undefined;
}

/** The time of the first of the silent symbols that end a source, if any do. */
function silentFrom({ symbols, time }: Source): number {
  return time.values.at(symbols.findLastIndex((symbol) => symbol !== silent) + 1) ?? Infinity;
}

/** By the median, which a stretch out of lock hardly moves. */
function typicalNoise({ residual: { values } }: Fit): number {
  const powers = new Float64Array(values.length / 2).map((_, n) => values[2 * n] ** 2 + values[2 * n + 1] ** 2);
  return powers.sort()[powers.length >> 1] / Math.LN2;
}

/** Page's test for the time after `from` at which the residual rises for good. A click does not count. */
function heldUntil({ residual: { start, values }, sources }: Fit, from: number, noisePower: number) {
  const weakest = Math.min(...sources.map(amplitudeOf)) ** 2;
  const threshold = 2 * noisePower + weakest * toleranceOf(bitsOf(sources));
  let [score, best, until] = [0, 0, from];
  for (let n = Math.max(Math.ceil(from) - start, 0); 2 * n < values.length; n++) {
    score += 1 - Math.min((values[2 * n] ** 2 + values[2 * n + 1] ** 2) / threshold, 4);
    if (score < best) continue;
    best = score;
    until = start + n + 1;
  }
  return until;
}

function pieceOf(fit: Fit, ids: readonly number[], span: Span): Piece {
  const parts = fit.sources.flatMap((source, at) => {
    const to = Math.min(span.to, silentFrom(source), extentOf([source]).to);
    const from = Math.max(span.from, source.time.values[0]);
    const [first, end] = [indexAt(source, from), indexAt(source, to)];
    if (end <= first) return [];
    const points = softPoints(fit, at).slice(2 * first, 2 * end);
    return { id: ids[at], source: over(source, { from, to }), points };
  });
  return { span, parts, noisePower: fit.noisePower };
}

/** A piece of reversed samples, the right way round. */
export function mirroredPiece({ span, parts, noisePower }: Piece): Piece {
  return {
    span: { from: -span.to, to: -span.from },
    parts: parts.map(({ id, source, points }) => ({
      id,
      source: mirrored(source),
      points: points.map((_, at) => points[points.length - 2 - (at & ~1) + (at & 1)]),
    })),
    noisePower,
  };
}
