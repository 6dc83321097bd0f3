import { Random } from '@siglab/core';
import { pairedDifference, type Score, significanceLevel, summarise } from '@siglab/statistics';
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import tCdf from '@stdlib/stats-base-dists-t-cdf';
import { type Design, simulate } from './studies.ts';

function studies(design: Design, count: number, purpose: string): Score[][][] {
  const random = Random.fromSeed(0).stream(purpose, JSON.stringify(design));
  return Array.from({ length: count }, (_, index) => simulate(design, random.stream(index)));
}

/** The share of studies that call the methods different, by our test and by two usual ones. */
export function callRates(design: Design, count: number) {
  const all = studies(design, count, 'rates');
  const rate = (pOf: (first: Score[], second: Score[]) => number) =>
    all.filter(([first, second]) => pOf(first, second) < significanceLevel).length / count;
  const { folds } = design;
  return {
    rate: rate((first, second) => pairedDifference(first, second).p),
    plainRate: rate((first, second) => textbookP(first, second, 0)),
    textbookRate: folds ? rate((first, second) => textbookP(first, second, 1 / (folds - 1))) : null,
  };
}

/** The paired t test over all seeds and folds alike, with a correction for overlap. */
function textbookP(first: Score[], second: Score[], overlap: number): number {
  const { mean, std, n } = summarise(first.map(({ value }, at) => value - second[at].value));
  return 2 * tCdf(-Math.abs(mean) / (std * Math.sqrt(1 / n + overlap)), n - 1);
}

/**
 * The power that normal theory gives the test, from the sizes of the effect and of the interval in
 * studies other than those that are counted: the chance that a normal effect passes a margin whose
 * square is chi-squared.
 */
export function predictedPower(design: Design, count: number): number {
  const pilots = studies(design, count, 'pilot').map(([a, b]) => pairedDifference(a, b));
  const effect = summarise(pilots.map((pilot) => pilot.effect));
  const margin = Math.sqrt(summarise(pilots.map(({ low, high }) => (high - low) ** 2 / 4)).mean);
  const degrees = (design.folds ?? design.seeds) - 1;
  // Over the margin's ratio to its root mean square.
  const ratios = Array.from({ length: 1000 }, (_, step) => (step + 0.5) / 200);
  const density = (ratio: number) => ratio ** (degrees - 1) * Math.exp((-degrees * ratio ** 2) / 2);
  const below = (limit: number) => normalCdf(limit, effect.mean, effect.std);
  const beyond = (ratio: number) => 1 - below(ratio * margin) + below(-ratio * margin);
  const integral = (of: (ratio: number) => number) => summarise(ratios.map(of)).mean;
  return integral((ratio) => density(ratio) * beyond(ratio)) / integral(density);
}
