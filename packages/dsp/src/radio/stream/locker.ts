import { meanOf } from '../../spectra/summaries.ts';
import { acquire, type Expectation } from '../blind/acquire.ts';
import type { Finding } from '../blind/finding.ts';
import type { Modulation } from '../constellation.ts';
import { type Baseband, meanPower, powerSpectrum, spanOf } from '../model/baseband.ts';
import { extentOf, type Fit } from '../model/fit.ts';
import { longestPeriod, over, periodOf, type Source } from '../model/source.ts';
import { shifted } from '../model/track.ts';
import type { Piece } from './piece.ts';
import { withoutSlips } from './slips.ts';

export interface StreamExpectation extends Pick<
  Expectation,
  'modulations' | 'count' | 'noisePower'
> {
  /**
   * What the sources' samples a symbol may be, the likeliest first: one value for both, or one
   * each.
   */
  readonly periodChoices: readonly (readonly number[])[];
}

/** A lock is sought in so many symbols, and needs at least so many. */
export const [windowSymbols, fewestSymbols] = [256, 64];
/** Either carrier is sought this far from the centre, in cycles a symbol. */
const offsetRange = 0.3;

/** Seeks a lock in a window of a stream, with what earlier locks have shown. */
export class Locker {
  /** Attempts since the last lock. */
  failures = 0;
  /** The latest pair in lock. */
  private pair: readonly Source[] | undefined;
  /** What that pair left. No better fit is to be had, whatever the noise alone would leave. */
  private leftover = 0;

  constructor(private readonly expectation: StreamExpectation) {}

  learnFrom({ parts, noisePower }: Piece): void {
    if (parts.length < 2) return;
    this.pair = parts.map(({ source }) => source);
    this.leftover = noisePower;
  }

  /** The noise in a window that holds a signal. The quiet edges of its spectrum bound it. */
  noiseIn({ values }: Baseband): number | undefined {
    const noisePower = Math.max(this.expectation.noisePower, 1.1 * this.leftover);
    const spectrum = powerSpectrum(values, 32);
    // Symbols that alternate put all their power half a symbol rate out, in bin 8.
    const centre = (meanOf(spectrum.subarray(0, 9)) + meanOf(spectrum.subarray(24))) / 2;
    const edges = meanOf(spectrum.subarray(12, 21));
    return centre > 2.25 * edges ? Math.min(noisePower, 1.6 * edges) : undefined;
  }

  lockOn(window: Baseband, noisePower: number, isOnlyChance = false): Fit | undefined {
    const { failures, pair, expectation } = this;
    const { from } = spanOf(window);
    const modulations = expectation.modulations ?? (failures < 2 ? modulationsOf(pair) : undefined);
    // A fresh window is a better bet than more rounds, and each round tries every pair that may be.
    const thorough = modulations ? (isOnlyChance ? 128 : 32) : 12;
    const rounds = isOnlyChance || [2, 5, 9].includes(failures) ? thorough : 6;
    const choices = isOnlyChance
      ? expectation.periodChoices
      : [expectation.periodChoices[failures % expectation.periodChoices.length]];
    for (const periods of choices) {
      const wanted = { ...expectation, modulations, periods, noisePower, offsetRange };
      const found =
        (modulations ? undefined : plainlyAlone(window, wanted)) ??
        acquire(window, wanted, rounds, pair && atEveryTiming(pair, from));
      if (found?.isLocked && found.fit.sources.every(sendsAtMiddle))
        return withoutSlips(window, found.fit);
    }
    return undefined;
  }
}

/** A carrier that leaves so little that there is no need to try every pair of modulations. */
function plainlyAlone(window: Baseband, expectation: Expectation): Finding | undefined {
  const found = acquire(window, expectation, 0);
  if (!found?.isLocked || found.fit.sources.length > 1) return undefined;
  return found.fit.noisePower < 0.06 * meanPower(window.values) ? found : undefined;
}

/**
 * A lock is followed from its middle, and one on the start of a burst may have nothing there yet.
 */
function sendsAtMiddle({ level: { values } }: Source): boolean {
  return values[values.length >> 1] > Math.max(...values) - Math.LN2 / 2;
}

function modulationsOf(pair?: readonly Source[]): [Modulation, Modulation] | undefined {
  return pair && [pair[0].modulation, pair[1].modulation];
}

/**
 * Lost samples shift both sources' times by one unknown amount, and change nothing else but phases.
 */
function atEveryTiming(pair: readonly Source[], from: number): Source[][] {
  const last = extentOf(pair).to;
  const ends = pair.map((source) => over(source, { from: last - periodOf(source), to: last }));
  const steps = 16;
  const whole = Math.round((from - last) / longestPeriod(pair)) * longestPeriod(pair);
  return Array.from({ length: steps }, (_, step) =>
    ends.map((it) => ({
      ...it,
      time: shifted(it.time, whole + (longestPeriod(pair) * step) / steps),
    })),
  );
}
