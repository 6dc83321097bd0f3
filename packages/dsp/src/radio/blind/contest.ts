import { constellations } from '../constellation.ts';
import { detect } from '../detection/detect.ts';
import { beam } from '../detection/selection.ts';
import { type Baseband, type Span, spanOf } from '../model/baseband.ts';
import { evidenceOf, type Fit, fitOf } from '../model/fit.ts';
import { refit } from '../model/refit.ts';
import {
  amplitudeOf,
  bitsOf,
  longestPeriod,
  over,
  periodOf,
  type Source,
  toleranceOf,
} from '../model/source.ts';
import { grow, lockedWidth, polish } from './growth.ts';

/** A guess at all but the sources' phases, and where in the signal to try it, from 0 to 1. */
export interface Entrant {
  readonly sources: readonly Source[];
  readonly place: number;
}

/** What a search allows for, beyond unknown phases and a small error in each amplitude. */
export interface Manner {
  /** Carriers that are well off their guesses. */
  readonly offsets?: boolean;
  /** Phases that wander fast. */
  readonly drift?: boolean;
  /** An echo one symbol late. */
  readonly echo?: boolean;
  /** Multiplies the width of the beam. */
  readonly breadth?: number;
}

export interface Rules extends Manner {
  readonly noisePower: number;
  /** A winner must show this much evidence a symbol to be worth finishing. */
  readonly bar: number;
}

const probeSymbols = 48;
/**
 * In nats of evidence: a probe that beats the bar by this has won, and one this low has not locked.
 */
const [convincing, hopeless] = [15, -25];

/**
 * Searches a few dozen symbols from each entrant, while every survivor learns its own channel. The
 * winner is grown over the whole signal, if it shows promise. Many narrow searches at different
 * places lock sooner than a few wide ones, since a search from nothing mostly needs a lucky first
 * few symbols.
 */
export function contest(signal: Baseband, entrants: Entrant[], rules: Rules): Fit | undefined {
  const whole = spanOf(signal);
  const length = Math.min(probeSymbols * longestPeriod(entrants[0].sources), whole.to - whole.from);
  const attempt = ({ sources, place }: Entrant) => {
    const from = whole.from + place * (whole.to - whole.from - length);
    return { from, ...probe(signal, sources, { from, to: from + length }, rules) };
  };
  let winner = attempt(entrants[0]);
  for (const entrant of entrants.slice(1)) {
    if (winner.evidence > convincing + Math.max(rules.bar, 0) * probeSymbols) break;
    const rival = attempt(entrant);
    if (rival.evidence > winner.evidence) winner = rival;
  }
  if (winner.evidence < hopeless && rules.bar > -Infinity) return undefined;

  // A search needs some symbols to find its way, so its first ones are not trusted.
  const { from } = winner;
  const trusted = winner.sources.map((it) =>
    over(it, { from: from + length / 5, to: from + length }),
  );
  const care = { width: lockedWidth(trusted), wander: wanderFor(trusted, rules) };
  const near = {
    from: Math.max(from - length / 2, whole.from),
    to: Math.min(from + 1.5 * length, whole.to),
  };
  const fit = grow(signal, refit(signal, refit(signal, fitOf(signal, trusted))), near, care);
  if (evidenceOf(fit) < rules.bar) return undefined;
  return polish(signal, grow(signal, fit, whole, care));
}

function wanderFor(sources: readonly Source[], { drift }: Manner) {
  const value = (drift ? 0.2 : 0.015) * toleranceOf(bitsOf(sources));
  return { value, slope: value / 500 };
}

function probe(signal: Baseband, sources: readonly Source[], span: Span, rules: Rules) {
  const bits = bitsOf(sources);
  const density = sources.reduce((sum, it) => sum + periodOf(it) * amplitudeOf(it) ** 2, 0);
  const phasesInTurn = Math.min(3 * bits + 4, 24);
  const doubts = sources.map(({ modulation }, rank) => {
    const { symmetry, bitsPerSymbol } = constellations[modulation];
    // In cycles a symbol. Sparse mixtures can always afford the wide range.
    const pullIn =
      rules.offsets || bits < 5 ? 0.04 / Math.max(symmetry, 1.5 * bitsPerSymbol) : 0.001;
    return {
      gain: 6 / phasesInTurn ** 2,
      frequency: (2 * Math.PI * pullIn) ** 2,
      // An echo is already in the guess, and is best known for the stronger source.
      echo: rules.echo ? 0.006 * (rank + 1) : 0,
      wander: wanderFor(sources, rules),
      phases: Math.ceil(phasesInTurn / symmetry),
    };
  });
  // A search that learns an echo takes up some of the model's error by itself.
  const modelError = (rules.echo ? 0.5 : 1) * toleranceOf(bits) * density;
  return detect(signal, sources, {
    span,
    noisePower: rules.noisePower + modelError,
    selection: beam(Math.ceil(4 * (rules.breadth ?? 1) * 2 ** (Math.min(bits, 10) / 2)), {
      margin: 14,
    }),
    doubts,
    patience: 24,
    trimming: toleranceOf(bits) / 10,
  });
}
