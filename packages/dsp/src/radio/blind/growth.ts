/** From a few symbols that a search has locked on to, out to all the others. */
import type { Doubt } from '../detection/beliefs.ts';
import { detect, detectBackward } from '../detection/detect.ts';
import { beam } from '../detection/selection.ts';
import { type Baseband, type Span, spanOf } from '../model/baseband.ts';
import { descriptionLength, extentOf, type Fit, fitOf } from '../model/fit.ts';
import { remeasure } from '../model/measure-response.ts';
import { refit } from '../model/refit.ts';
import {
  amplitudeOf,
  bitsOf,
  longestPeriod,
  periodOf,
  powerOf,
  toleranceOf,
  type Source,
} from '../model/source.ts';
import { still, type Wander } from '../model/track.ts';

export interface Care {
  /** Of the beam. */
  readonly width: number;
  /** The least drift of phase to allow for, whatever a source has shown so far. */
  readonly wander?: Wander;
  /** Holds the tracks straight. */
  readonly isSteady?: boolean;
}

/**
 * A search ends with nothing to look ahead to, so the next one takes up this many symbols again.
 */
export const overlapSymbols = 12;

/** A beam that loses next to nothing once the channel is known. */
export const lockedWidth = (sources: readonly Source[]) => Math.min(2 ** bitsOf(sources) + 16, 128);

function trackingDoubt(source: Source, noisePower: number, least = still): Doubt {
  const { phase, level } = source;
  const wander = {
    value: Math.max(phase.wander.value, least.value) + level.wander.value,
    slope: Math.max(phase.wander.slope, least.slope),
  };
  const oneSymbol = noisePower / (periodOf(source) * amplitudeOf(source) ** 2);
  return {
    gain: oneSymbol / 8 + 8 * wander.value,
    frequency: oneSymbol / 5000 + 30 * wander.slope,
    echo: 0,
    wander,
    phases: 1,
  };
}

/**
 * Carries the sources on through a span, from their symbols before it, with the search's evidence.
 */
export function track(
  signal: Baseband,
  { sources, noisePower }: Pick<Fit, 'sources' | 'noisePower'>,
  span: Span,
  { width, wander }: Care,
  direction = detect,
): Fit & { evidence: number } {
  const trimming = toleranceOf(bitsOf(sources)) / 20;
  const found = direction(signal, sources, {
    span,
    noisePower: 1.3 * noisePower + trimming * powerOf(sources),
    trimming,
    anchored: true,
    selection: beam(width, { margin: 13 }),
    doubts: sources.map((source) => trackingDoubt(source, noisePower, wander)),
  });
  return { ...fitOf(signal, found.sources), evidence: found.evidence };
}

/** Takes in a wider span. All but the end of what was known is sought again, from the far side. */
export function grow(signal: Baseband, fit: Fit, { from, to }: Span, care: Care): Fit {
  const overlap = overlapSymbols * longestPeriod(fit.sources);
  const anchor = Math.min(extentOf(fit.sources).to - overlap, to - 2 * overlap);
  const longer = refit(signal, track(signal, fit, { from: anchor, to }, care), care.isSteady);
  return refit(
    signal,
    track(signal, longer, { from, to: anchor }, care, detectBackward),
    care.isSteady,
  );
}

/**
 * Alternates fitting with detection of the whole signal, each way in turn, until little is gained.
 */
export function polish(signal: Baseband, first: Fit, isSteady = false): Fit {
  const refined = (fit: Fit) => refit(signal, isSteady ? fit : remeasure(signal, fit), isSteady);
  let fit = refined(first);
  for (let pass = 0; pass < 8; pass++) {
    const { sources } = (pass % 2 ? detectBackward : detect)(signal, fit.sources, {
      span: spanOf(signal),
      noisePower: fit.noisePower,
      guided: true,
      selection: beam(lockedWidth(fit.sources)),
    });
    const former = fit;
    fit = refined(refit(signal, fitOf(signal, sources), isSteady));
    const gain = descriptionLength(former) - descriptionLength(fit);
    const isSettled = sources.every((it, at) => haveSameSymbols(it, former.sources[at]));
    if (gain < 0.01 && (isSettled || pass > 0)) break;
  }
  return fit;
}

/** Leaves out either end, where symbols are guesses. */
function haveSameSymbols(one: Source, other: Source): boolean {
  return one.symbols.subarray(6, -6).every((symbol, k) => symbol === other.symbols[k + 6]);
}
