import { lagProduct } from '../model/baseband.ts';
import { type Fit, softPoints } from '../model/fit.ts';

/** The symbols' pattern is judged in runs of this many. */
const runSymbols = 32;

/**
 * A fit whose readings of the clocks are scaled for the symbols that were really sent. Readings
 * assume random ones. Symbols that alternate, as an idle or unscrambled link's do, have three times
 * the power in their slope, so each correction would overshoot by more than the last.
 */
export function damped(fit: Fit): Fit {
  const matches = fit.matches.map((match, which) => {
    const points = softPoints(fit, which);
    const slopes = match.slopes.slice();
    for (let first = 0; first < points.length; first += 2 * runSymbols) {
      const run = points.subarray(first, first + 2 * runSymbols);
      const alternation = -lagProduct(run, run, 1)[0] / lagProduct(run, run, 0)[0];
      if (!(alternation > 0)) continue;
      for (let at = first; at < first + run.length; at++) slopes[at] /= 1 + 2 * alternation;
    }
    return { ...match, slopes };
  });
  return { ...fit, matches };
}
