import { bitsIn, type Modulation, modulations } from '../constellation.ts';
import { type Baseband, meanPower, powerSpectrum } from '../model/baseband.ts';
import { type Fit, fitOf } from '../model/fit.ts';
import { isRestless, type Source } from '../model/source.ts';
import { type Finding, judge } from './finding.ts';
import { polish } from './growth.ts';
import { isShadowed } from './shadow.ts';
import { simplest } from './simplest.ts';
import type { Outline } from './starts.ts';
import { Trials } from './trials.ts';

export interface Expectation extends Outline {
  /** Left out, they are found. */
  readonly modulations?: readonly [Modulation, Modulation];
  /** How many sources there are. Two are given however badly they fit. Left out, it is found. */
  readonly count?: 1 | 2;
}

const allPairs = modulations
  .flatMap((one, at) => modulations.slice(at).map((other) => [one, other]))
  .sort((a, b) => bitsIn(a) - bitsIn(b));

/** In nats a sample: fits this close are the same one, found twice. */
const sameLength = 0.01;
/** The share of the signal's power that even the right fit leaves. */
const modelError = 3e-4;

/**
 * Finds the sources in a few hundred symbols, with nothing known of the channel. It stops at a fit
 * that leaves only noise, or that it keeps finding, or after so many rounds. `hints` are tried
 * first.
 */
export function acquire(
  signal: Baseband,
  expectation: Expectation,
  rounds: number,
  hints: Source[][] = [],
): Finding | undefined {
  const search = new Search(signal, expectation);
  const capacity = capacityOf(signal, expectation);
  const isFeasible = (pair: readonly Modulation[]) => bitsIn(pair) * Math.LN2 < capacity;
  const { modulations: given, count } = expectation;
  const alone = [...new Set(given ?? modulations)].map((modulation) => [modulation]);
  const pairs = count === 1 ? alone : given ? [given] : allPairs.filter(isFeasible);
  // No receiver can lock beyond the channel's capacity, so a few rounds are as good as many.
  const last = (pairs.some(isFeasible) ? rounds : Math.min(rounds, 4)) - 1;

  // One carrier can be split exactly into two, so it has to be ruled out before any pair is
  // believed.
  if (count === undefined) search.peel(0, isFeasible);
  if (hints.length > 0 && !search.isOver(0))
    search.weigh(search.trials.among(hints, 0, { offsets: true }));
  for (let round = 0; round <= last && !search.isOver(round); round++) {
    if (count !== 1 && (round === 3 || round === 7)) search.peel(round, isFeasible);
    for (const pair of pairs) {
      if (search.isOver(round)) break;
      const mustAnswer = round === last && !search.best && count === 2;
      search.weigh(search.trials.round(pair, round, mustAnswer ? -Infinity : search.bar));
    }
  }
  return search.best;
}

/** Shannon's, in nats a symbol. */
function capacityOf(signal: Baseband, { periods, noisePower }: Outline): number {
  const spectrum = powerSpectrum(signal.values, 32);
  const total = spectrum.reduce((sum, power) => sum + Math.log(power / noisePower + 0.1), 0);
  return (Math.max(...periods) * total) / spectrum.length;
}

class Search {
  readonly trials: Trials;
  best: Finding | undefined;
  /** How many more times the best has been found. */
  private confirmations = 0;
  private readonly power: number;

  constructor(
    private readonly signal: Baseband,
    private readonly expectation: Expectation,
  ) {
    this.trials = new Trials(signal, expectation);
    this.power = meanPower(signal.values);
  }

  get bar(): number {
    const { best } = this;
    if (best?.fit.sources.length !== 2) return -0.4;
    return best.evidence - (best.fit.sources.some(isRestless) ? 1 : 0.3);
  }

  isOver(round: number): boolean {
    const { best, confirmations } = this;
    if (!best) return false;
    if (!best.isLocked) return round >= 10 && best.excess < 1;
    // A phase that wanders may be one that has slipped, which a second look would show.
    if (round < 4 && confirmations === 0 && best.fit.sources.some(isRestless)) return false;
    if (best.excess < (best.proof > 1 ? 1.1 : 1.04) && best.proof > 0.5) return true;
    if (best.excess < 1 && round >= 4) return true;
    // What is left over a strong lock is more likely the signal's own flaws than a better answer.
    if (best.proof > 1.5 && round >= (this.expectation.count === 2 ? 8 : 4)) return true;
    if (best.fit.sources.length === 2) return confirmations >= (best.excess < 1.15 ? 1 : 2);
    // A second source so much weaker than the first would have been peeled off.
    return round > 3 && (this.expectation.count === 1 || best.fit.noisePower < 0.06 * this.power);
  }

  /**
   * Keeps a fit if it is the best so far, and then sees whether other modulations suit it better.
   */
  weigh(fit: Fit | undefined): void {
    if (!fit || (fit.sources.length < 2 && this.expectation.count === 2)) return;
    const found = this.judged(simplest(this.signal, fit, this.expectation));
    if (this.expectation.count !== 2 && isShadowed(found.fit.sources)) return;
    const { best } = this;
    const gain = best ? best.length - found.length : Infinity;
    if (Math.abs(gain) < sameLength) this.confirmations++;
    if (best && (found.isLocked === best.isLocked ? gain <= 0 : best.isLocked)) return;
    this.best = found;
    if (Math.abs(gain) < sameLength) return;
    this.confirmations = 0;
    if (found.isLocked && !this.expectation.modulations && fit.sources.length > 1)
      this.reconsider();
  }

  private judged(fit: Fit, signal = this.signal): Finding {
    return judge(signal, fit, this.expectation.noisePower + modelError * this.power);
  }

  private reconsider(): void {
    const { best } = this;
    for (const at of [0, 1]) {
      for (const modulation of modulations) {
        if (!best || this.best !== best) return;
        const { sources } = best.fit;
        if (sources[at].modulation === modulation) continue;
        const guess = sources.with(at, { ...sources[at], modulation });
        this.weigh(this.trials.among([guess, guess], best.evidence - 0.1));
      }
    }
  }

  /**
   * Seeks one source alone, which succeeds if any other is far weaker, and then one in the rest.
   */
  peel(round: number, isFeasible: (alone: Modulation[]) => boolean): void {
    const { signal, expectation } = this;
    const given = expectation.modulations;
    const strongest = (samples: Baseband, outline: Outline, candidates: readonly Modulation[]) => {
      const trials = new Trials(samples, outline);
      return [...new Set(candidates)]
        .filter((modulation) => isFeasible([modulation]))
        .flatMap((modulation) => trials.round([modulation], round, 0) ?? [])
        .map((fit) => this.judged(fit, samples))
        .filter(({ isLocked }) => isLocked)
        .sort((a, b) => a.length - b.length)
        .at(0);
    };

    // The other source is noise to a search for one alone.
    const hazy = {
      ...expectation,
      noisePower: expectation.noisePower + (round > 0 ? 0.08 * this.power : 0),
    };
    const first = strongest(signal, hazy, given && expectation.count ? given : modulations);
    this.weigh(first?.fit);
    if (!first || first.excess < 1.5) return;
    const [{ modulation }] = first.fit.sources;
    if (given && !given.includes(modulation)) return;
    const others = given?.toSpliced(given.indexOf(modulation), 1) ?? modulations;
    const second = strongest(first.fit.residual, expectation, others);
    if (!second) return;
    const both = fitOf(signal, [...first.fit.sources, ...second.fit.sources]);
    this.weigh(polish(signal, both));
  }
}
