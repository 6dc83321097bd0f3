import { lockedWidth, overlapSymbols, track } from '../blind/growth.ts';
import { type Baseband, type Span, spanOf } from '../model/baseband.ts';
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
import { clicksIn, exchangeAfter, heldUntil, silenceAfter, typicalNoise } from './lock-loss.ts';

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
  /** Times at which symbols may have been lost. */
  readonly clicks: readonly number[];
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

/**
 * `effort` multiplies the beam and the noise. The least wander is a share of the mixture's
 * tolerance.
 */
const trackers = {
  cheap: { effort: 1, value: 0.002, slope: 2e-6, symbols: Infinity },
  careful: { effort: 2, value: 0.1, slope: 0.02, symbols: Infinity },
  // It is brief, so that what follows a jolt does not spoil the verdict on it.
  loose: { effort: 4, value: 0.3, slope: 0.15, symbols: 56 },
};
type Tracker = typeof trackers.cheap;

/** Follows a lock from a time within it, block by block, until it is lost or the samples end. */
export function* follow(samples: Samples, lock: Fit, start: number): Generator<Piece> {
  const period = longestPeriod(lock.sources);
  let ids = lock.sources.map((_, id) => id);
  let [fit, from] = [lock, start];
  let end = heldUntil(lock, start, typicalNoise(lock));
  // A source that stops makes a click, which is no news of the other.
  let settled = start;
  for (let block = 0; ; block++) {
    const to = Math.max(end - overlapSymbols * period, from);
    const span = { from: to, to: samples.reach(to + blockSymbols * period) };
    const remembered = { from: to - memorySymbols * period, to: end };
    const signal = samples.read({ ...remembered, to: span.to + edgeSymbols * period });
    const last = { ...fit, sources: fit.sources.map((source) => over(source, remembered)) };
    let next = advance(signal, last, span);
    if (next && isOneEnough(signal, last, span, next)) next = undefined;
    yield pieceOf(fit, ids, { from, to: next ? to : end }, { from: settled, to });
    settled = next ? to : end + briefSymbols * period;
    if (!next) {
      const survivor = lastOneSending(signal, last, span);
      if (!survivor) return;
      [next, ids] = [survivor.fit, [ids[survivor.at]]];
    } else if (isDue(block) && extentOf(next.sources).to > (span.from + span.to) / 2) {
      next = remeasure(signal, fitOf(signal, next.sources), responseMemory);
    }
    [fit, from, end] = [next, to, extentOf(next.sources).to];
    if (end + period > span.to && samples.reach(span.to + 1) < span.to + 1) {
      yield pieceOf(fit, ids, span, { from: settled, to: span.to - overlapSymbols * period });
      return;
    }
  }
}

/**
 * Where a pair has lost its lock, one of them may only have stopped. Tries each without the other.
 */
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

/**
 * Whether a pair that has begun to falter does no better than one of them alone. A source that has
 * stopped can live on by taking a share of the other, above all where that one's symbols repeat.
 */
function isOneEnough(signal: Baseband, last: Fit, span: Span, pair: Fit): boolean {
  const { to } = extentOf(pair.sources);
  const slack = briefSymbols * longestPeriod(last.sources);
  const isSound = to > span.to - slack && pair.noisePower < 1.2 * last.noisePower;
  // A short step is more likely a source's true last symbols.
  if (isSound || to < span.from + 4 * slack) return false;
  const alone = lastOneSending(signal, last, { ...span, to })?.fit;
  if (!alone) return false;
  return extentOf(alone.sources).to > to - slack && alone.noisePower < 1.3 * pair.noisePower;
}

/**
 * The lock carried on as far into a span as it holds: cheaply if that goes well, or else with care.
 */
function advance(signal: Baseband, last: Fit, span: Span): Fit | undefined {
  const period = longestPeriod(last.sources);
  const tolerance = toleranceOf(bitsOf(last.sources));
  const silence = silenceAfter(signal, span.from, last.sources);
  const attempt = ({ effort, value, slope, symbols }: Tracker) => {
    const to = Math.min(span.from + symbols * period, span.to);
    const wander = { value: value * tolerance, slope: slope * tolerance };
    const care = { width: effort * lockedWidth(last.sources), wander };
    const tracked = track(
      signal,
      { ...last, noisePower: effort * last.noisePower },
      { ...span, to },
      care,
    );
    // A fast wander leaves much in the residual until it has been smoothed.
    const judged =
      effort > 1 ? refit(signal, { ...tracked, noisePower: last.noisePower }) : tracked;
    const held = Math.min(
      heldUntil(judged, span.from, last.noisePower),
      silence,
      effort > 1 ? exchangeAfter(judged, span.from, last.sources) : Infinity,
    );
    const end = held > spanOf(tracked.residual).to - edgeSymbols * period ? to : held;
    if (end < Math.min(span.from + (overlapSymbols + 3) * period, to)) return undefined;
    const cut = () => tracked.sources.map((it) => over(it, { from: it.time.values[0], to: end }));
    const isCalm = effort === 1 && end === to && tracked.sources.every((it) => !isRestless(it));
    const fit = isCalm
      ? retracked(tracked)
      : refit(signal, end < to ? fitOf(signal, cut()) : tracked);
    // A dense mixture fits anything fairly well, so a residual that has grown needs better proof.
    const isSuspect = fit.noisePower > 1.5 * last.noisePower && tracked.evidence < 0;
    return isClean(fit) || (!isSuspect && evidenceOf(fit) > 0) ? { fit, end } : undefined;
  };
  const cheap = attempt(trackers.cheap);
  if (cheap?.end === span.to) {
    // A click does no harm to a steady carrier, but may be where a restless one slipped.
    const noisePower = last.sources.some(isRestless)
      ? cheap.fit.noisePower
      : typicalNoise(cheap.fit);
    if (noisePower < 1.4 * last.noisePower) return cheap.fit;
  }
  const careful = attempt(trackers.careful);
  const loose = careful?.end === span.to ? undefined : attempt(trackers.loose);
  if (cheap && cheap.end === careful?.end) return likeliest([cheap, careful])?.fit;
  // A loose tracker can fit anything for a few symbols, so it has to get well beyond a tighter one.
  let best = cheap;
  for (const looser of [careful, loose]) {
    const reached = best?.end ?? span.from + overlapSymbols * period;
    if (looser && looser.end > Math.min(reached + briefSymbols * period, span.to - period))
      best = looser;
  }
  return best?.fit;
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

function pieceOf(fit: Fit, ids: readonly number[], span: Span, listened: Span): Piece {
  const parts = fit.sources.flatMap((source, at) => {
    const to = Math.min(span.to, extentOf([source]).to);
    // Each fit places a symbol a little differently, so pieces overlap by one lest it fall between.
    const from = Math.max(span.from - periodOf(source), source.time.values[0]);
    const [first, end] = [indexAt(source, from), indexAt(source, to)];
    if (end <= first) return [];
    const points = softPoints(fit, at).slice(2 * first, 2 * end);
    return { id: ids[at], source: over(source, { from, to }), points };
  });
  return { span, parts, clicks: clicksIn(fit, listened), noisePower: fit.noisePower };
}

/** A piece of reversed samples, the right way round. */
export function mirroredPiece({ span, parts, clicks, noisePower }: Piece): Piece {
  return {
    span: { from: -span.to, to: -span.from },
    parts: parts.map(({ id, source, points }) => ({
      id,
      source: mirrored(source),
      points: points.map((_, at) => points[points.length - 2 - (at & ~1) + (at & 1)]),
    })),
    clicks: clicks.map((time) => -time).reverse(),
    noisePower,
  };
}
