/** One step of following a lock. */
import { lockedWidth, overlapSymbols, track } from '../blind/growth.ts';
import { type Baseband, meanPower, type Span, spanOf, within } from '../model/baseband.ts';
import { descriptionLength, edgeSymbols, evidenceOf, type Fit, fitOf } from '../model/fit.ts';
import { refit, retracked } from '../model/refit.ts';
import { bitsOf, isRestless, longestPeriod, over, powerOf, toleranceOf } from '../model/source.ts';
import { typicalNoise } from './clicks.ts';
import { exchangeAfter, fadesAt, heldUntil, mayBeExchanged, silenceAfter } from './lock-loss.ts';

/** Samples that can be read up to an end, which is not known before it is reached. */
export interface Samples {
  reach(time: number): number;
  read(span: Span): Baseband;
}

/** Where a step is to go, the samples that it needs, and the last of a fit to go on from. */
export interface Leg {
  readonly span: Span;
  readonly signal: Baseband;
  readonly last: Fit;
}

export interface Step {
  readonly fit: Fit;
  /** How far it held. */
  readonly end: number;
  /** The latest fit whose residual is that of its own tracks. */
  readonly measured: Fit;
}

/** So many symbols before a step steady its channel. */
const memorySymbols = 64;
/** A lock that gains fewer symbols than this may only be coasting. */
export const briefSymbols = 16;
/** Fewer symbols than this measure a rate worse than it is known, which is to this share. */
const [rateSymbols, rateDoubt] = [256, 1.5e-4];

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

/** A leg from a fit that is good up to `end`. */
export function legOf(samples: Samples, fit: Fit, end: number, { from, to }: Span): Leg {
  const period = longestPeriod(fit.sources);
  const span = { from, to: samples.reach(to) };
  const remembered = { from: from - memorySymbols * period, to: end };
  return {
    span,
    signal: samples.read({ ...remembered, to: span.to + edgeSymbols * period }),
    last: { ...fit, sources: fit.sources.map((source) => over(source, remembered)) },
  };
}

/** The lock carried on as far as it holds: cheaply if that goes well, or else with care. */
export function advance(leg: Leg): Step | undefined {
  const { last, span } = leg;
  const period = longestPeriod(last.sources);
  const cheap = attempt(leg, trackers.cheap);
  if (cheap?.end === span.to) {
    // A click does no harm to a steady carrier, but may be where a restless one slipped.
    const noisePower = last.sources.some(isRestless)
      ? cheap.fit.noisePower
      : typicalNoise(cheap.fit);
    if (noisePower < 1.4 * last.noisePower) return cheap;
  }
  const careful = attempt(leg, trackers.careful);
  const loose = careful?.end === span.to ? undefined : attempt(leg, trackers.loose);
  if (cheap && cheap.end === careful?.end)
    return descriptionLength(careful.fit) < descriptionLength(cheap.fit) ? careful : cheap;
  // A loose tracker can fit anything for a few symbols, so it has to get well beyond a tighter one.
  let best = cheap;
  for (const looser of [careful, loose]) {
    const reached = best?.end ?? span.from + overlapSymbols * period;
    if (!looser || looser.end <= Math.min(reached + briefSymbols * period, span.to - period))
      continue;
    // One that did worse on the way has slipped, and will get its chance from where the other ends.
    const noiseOf = ({ fit }: Step) =>
      meanPower(within(fit.residual, { ...span, to: reached }).values);
    const isFar = reached > span.from + memorySymbols * period;
    if (!best || !isFar || noiseOf(looser) < 1.03 * noiseOf(best)) best = looser;
  }
  return best;
}

function attempt(leg: Leg, tracker: Tracker): Step | undefined {
  const { effort, value, slope, symbols } = tracker;
  const { signal, last, span } = leg;
  const period = longestPeriod(last.sources);
  const tolerance = toleranceOf(bitsOf(last.sources));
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
  const isLoose = effort > 1;
  const judged = isLoose ? refit(signal, { ...tracked, noisePower: last.noisePower }) : tracked;
  const held = Math.min(
    heldUntil(judged, span.from, last.noisePower),
    silenceAfter(signal, span.from, last),
    isLoose ? exchangeAfter(judged, span.from, last.sources) : Infinity,
  );
  const end = held > spanOf(tracked.residual).to - edgeSymbols * period ? to : held;
  if (end < Math.min(span.from + (overlapSymbols + 3) * period, to)) return undefined;

  const cut = () => tracked.sources.map((it) => over(it, { from: it.time.values[0], to: end }));
  const isCalm = !isLoose && end === to && !tracked.sources.some(isRestless);
  const doubt = end < Math.min(span.from + rateSymbols * period, span.to) ? rateDoubt : undefined;
  const fit = isCalm
    ? retracked(tracked, false, doubt)
    : refit(signal, end < to ? fitOf(signal, cut()) : tracked, false, doubt);
  // A fade that the search shared between the sources shows only now.
  const faded = fadesAt(fit, span.from);
  if (faded < end - briefSymbols * period)
    return faded > span.from + 2 * overlapSymbols * period
      ? attempt({ ...leg, span: { ...span, to: faded } }, tracker)
      : undefined;
  if (isLoose && mayBeExchanged(fit, span.from + overlapSymbols * period, last)) return undefined;
  if (!isBelievable(fit, last, tracked.evidence)) return undefined;
  return { fit, end, measured: isCalm ? tracked : fit };
}

/** A dense mixture fits anything fairly well, so a residual that has grown needs better proof. */
function isBelievable(fit: Fit, last: Fit, searchEvidence: number): boolean {
  const { sources, noisePower } = fit;
  const growth = noisePower / last.noisePower;
  // So few bits could not leave so little of a random signal. This keeps a lock through a preamble,
  // whose symbols are too orderly to count as evidence.
  const isClean = noisePower < 0.8 * powerOf(sources) * 2 ** -bitsOf(sources);
  if (isClean && (sources.length < 2 || growth < 1.7)) return true;
  return (growth < 1.5 || searchEvidence >= 0) && evidenceOf(fit) > 0;
}
