import { lockedWidth, overlapSymbols, track } from '../blind/growth.ts';
import { type Baseband, meanPower, type Span, spanOf } from '../model/baseband.ts';
import {
  descriptionLength,
  edgeSymbols,
  evidenceOf,
  extentOf,
  type Fit,
  fitOf,
  softPoints,
} from '../model/fit.ts';
import { remeasure } from '../model/measure-response.ts';
import { refit, retracked } from '../model/refit.ts';
import {
  addWaveform,
  amplitudeOf,
  bitsOf,
  indexAt,
  isRestless,
  longestPeriod,
  mirrored,
  over,
  periodOf,
  powerOf,
  type Source,
  toleranceOf,
} from '../model/source.ts';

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

const blockSymbols = 448;
/** So many symbols before a block steady its channel. */
const memorySymbols = 64;
/** A lock that gains fewer symbols than this may only be coasting. */
const briefSymbols = 16;
/** A response changes slowly, so it is soon measured only now and then, and averaged. */
const isDue = (block: number) => block < 3 || block % 8 === 0;
const responseMemory = 0.8;

/** Follows a lock from a time within it, block by block, until it is lost or the samples end. */
export function* follow(samples: Samples, lock: Fit, start: number): Generator<Piece> {
  const period = longestPeriod(lock.sources);
  let ids = lock.sources.map((_, id) => id);
  let [fit, from] = [lock, start];
  let end = heldUntil(lock, start, typicalNoise(lock));
  for (let block = 0; ; block++) {
    const to = Math.max(end - overlapSymbols * period, from);
    const span = { from: to, to: samples.reach(to + blockSymbols * period) };
    const remembered = { from: to - memorySymbols * period, to: end };
    const signal = samples.read({ ...remembered, to: span.to + edgeSymbols * period });
    const last = { ...fit, sources: fit.sources.map((source) => over(source, remembered)) };
    let next = advance(signal, last, span);
    yield pieceOf(fit, ids, { from, to: next ? to : end });
    if (!next) {
      const survivor = lastOneSending(signal, last, span);
      if (!survivor) return;
      [next, ids] = [survivor.fit, [ids[survivor.at]]];
    } else if (isDue(block) && extentOf(next.sources).to > (span.from + span.to) / 2) {
      next = remeasure(signal, fitOf(signal, next.sources), responseMemory);
    }
    [fit, from, end] = [next, to, extentOf(next.sources).to];
    if (end + period > span.to && samples.reach(span.to + 1) < span.to + 1) {
      yield pieceOf(fit, ids, span);
      return;
    }
  }
}

/** Where a pair has lost its lock, one of them may only have stopped. Tries each without the other. */
function lastOneSending(signal: Baseband, last: Fit, span: Span) {
  if (last.sources.length < 2) return undefined;
  const found = [0, 1].flatMap((at) => {
    const rest = { ...signal, values: signal.values.slice() };
    addWaveform(rest, last.sources[1 - at], -1);
    const fit = advance(rest, { ...last, sources: [last.sources[at]] }, span);
    const goal = Math.min(
      span.from + 2 * briefSymbols * longestPeriod(last.sources),
      span.to - 2 * longestPeriod(last.sources),
    );
    return fit && extentOf(fit.sources).to > goal ? { at, fit } : [];
  });
  return likeliest(found);
}

/** The lock carried on as far into a span as it holds: cheaply if that goes well, or else with care. */
function advance(signal: Baseband, last: Fit, span: Span): Fit | undefined {
  const period = longestPeriod(last.sources);
  const tolerance = toleranceOf(bitsOf(last.sources));
  const attempt = (effort: number, value: number, slope: number) => {
    const wander = { value: value * tolerance, slope: slope * tolerance };
    const care = { width: effort * lockedWidth(last.sources), wander };
    const tracked = track(signal, { ...last, noisePower: effort * last.noisePower }, span, care);
    // A fast wander leaves much in the residual until it has been smoothed.
    const judged =
      effort > 1 ? refit(signal, { ...tracked, noisePower: last.noisePower }) : tracked;
    const held = heldUntil(judged, span.from, last.noisePower);
    const end = held > spanOf(tracked.residual).to - edgeSymbols * period ? span.to : held;
    if (end < Math.min(span.from + (overlapSymbols + 3) * period, span.to)) return undefined;
    const cut = () => tracked.sources.map((it) => over(it, { from: it.time.values[0], to: end }));
    const isCalm =
      effort === 1 && end === span.to && tracked.sources.every((it) => !isRestless(it));
    const fit = isCalm
      ? retracked(tracked)
      : refit(signal, end < span.to ? fitOf(signal, cut()) : tracked);
    return isClean(fit) || evidenceOf(fit) > 0 ? { fit, end } : undefined;
  };
  const cheap = attempt(1, 0.002, 2e-6);
  if (cheap?.end === span.to) {
    // A click does no harm to a steady carrier, but may be where a restless one slipped.
    const noisePower = last.sources.some(isRestless)
      ? cheap.fit.noisePower
      : typicalNoise(cheap.fit);
    if (noisePower < 1.4 * last.noisePower) return cheap.fit;
  }
  const careful = attempt(2, 0.1, 0.02);
  const loose = careful?.end === span.to ? undefined : attempt(4, 0.3, 0.15);
  if (cheap && cheap.end === careful?.end) return likeliest([cheap, careful])?.fit;
  // A loose tracker can fit anything for a few symbols, so it has to get well beyond a tighter one.
  const beyond = (end = span.from + overlapSymbols * period) =>
    Math.min(end + briefSymbols * period, span.to - period);
  const better = (best: typeof cheap, next: typeof cheap) =>
    next && next.end > beyond(best?.end) ? next : best;
  return better(better(cheap, careful), loose)?.fit;
}

function likeliest<Found extends { fit: Fit }>(found: Found[]): Found | undefined {
  return found.sort((a, b) => descriptionLength(a.fit) - descriptionLength(b.fit)).at(0);
}

/**
 * Whether the residual is below the least that so few bits could leave of a random signal. This
 * keeps a lock through a preamble, whose symbols are too orderly to count as evidence.
 */
function isClean({ sources, noisePower }: Fit): boolean {
  return noisePower < 0.8 * powerOf(sources) * 2 ** -bitsOf(sources);
}

/** By the median, which a stretch out of lock hardly moves. */
function typicalNoise({ residual: { values } }: Fit): number {
  const powers = new Float64Array(Math.max(values.length >> 5, 1)).map((_, at) =>
    meanPower(values.subarray(32 * at, 32 * (at + 1))),
  );
  return powers.sort()[powers.length >> 1];
}

/**
 * When a source's level has moved by 2.5 dB for good. A tracker answers a source that stops by shrinking it to
 * nothing, or by sharing the other one out, and neither leaves a residual.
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

/** Page's test for the time after `from` at which the residual rises for good. A click does not count. */
function heldUntil(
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

function pieceOf(fit: Fit, ids: readonly number[], span: Span): Piece {
  const parts = fit.sources.flatMap((source, at) => {
    const to = Math.min(span.to, extentOf([source]).to);
    // Each fit places a symbol a little differently, so pieces overlap by one lest it fall between.
    const from = Math.max(span.from - periodOf(source), source.time.values[0]);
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
