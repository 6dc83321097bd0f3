/** How each trace lines up with the next: the peak of their correlation. */
import { type Expr, maximum, minimum, type Values } from '@siglab/compute';
import { Chain, complexIn, lanes, roundedUp } from '../kernels/chain.ts';
import { inverseRealTransform, roomFor } from '../kernels/fourier.ts';
import { programsOf, rowsFor } from '../kernels/programs.ts';
import { copyBins, runOf } from '../spectra/bins.ts';
import { powerOfTwoFrom } from '../spectra/fft.ts';
import type { Spectra } from './spectra.ts';

export interface Match {
  /** −1 if one of the two is wired in reverse. */
  readonly sign: number;
  /** In samples. */
  readonly lag: number;
  /** The correlation there. */
  readonly height: number;
}

/** A trough must be this much the larger to count as a reversal, since side lobes are troughs too. */
const reversalMargin = 1.15;

/** The spectra fill the lower half of the band, so the correlation is finely sampled. */
const correlatorFor = programsOf('correlations', (shape: { rows: number; length: number }) => {
  const [{ length }, chain] = [shape, new Chain(shape.rows)];
  const [upper, lower] = [0, 1].map(() => chain.buffer([2, roundedUp(length / 2 + 1)]));
  const correlation = chain.buffer([roomFor(length)]);
  const cross = (row: Expr, k: Expr) =>
    complexIn(upper).at(row, k).conjugate().mul(complexIn(lower).at(row, k));
  inverseRealTransform(chain, length, cross, correlation);
  const [peaks, troughs] = [chain.buffer([lanes]), chain.buffer([lanes])];
  chain.each('extremes of each lane', [lanes], (row, lane) => {
    const valueAt = (n: Expr) => correlation.at(row, n.mul(lanes).add(lane));
    peaks.set([row, lane], maximum([length / lanes], valueAt));
    troughs.set([row, lane], minimum([length / lanes], valueAt));
  });
  return { chain, buffers: { upper, lower, correlation, peaks, troughs } };
});

export function matchesOf(spectra: Spectra): Match[] {
  const { rows } = spectra;
  const length = powerOfTwoFrom(4 * spectra.power.length);
  const program = correlatorFor({ rows: rowsFor(rows.length - 1, length), length }, spectra);
  const matches: Match[] = [];
  program.view('upper').fill(0);
  program.view('lower').fill(0);
  program.pass(rows.length - 1, {
    load(i, slot) {
      // An offset says nothing of the lag.
      copyBins(runOf(rows[i], 1), runOf(program.bins('upper', slot), 1));
      copyBins(rows[i + 1], program.bins('lower', slot));
    },
    take(_, slot) {
      const [peaks, troughs] = [program.row('peaks', slot), program.row('troughs', slot)];
      const [peak, trough] = [Math.max(...peaks), Math.min(...troughs)];
      const sign = -trough > reversalMargin * peak ? -1 : 1;
      const [extremes, extreme] = sign > 0 ? [peaks, peak] : [troughs, trough];
      const correlation = program.row('correlation', slot).subarray(0, length);
      let best = extremes.indexOf(extreme);
      while (best < length && correlation[best] !== extreme) best += lanes;
      const lag = (lagNear(best, correlation) * spectra.length) / length;
      matches.push({ sign, lag, height: sign * extreme });
    },
  });
  return matches;
}

/** The top of the parabola through a peak and its neighbours. */
function lagNear(best: number, correlation: Values): number {
  const { length } = correlation;
  const [before, at, after] = [-1, 0, 1].map((by) => correlation[(best + by + length) % length]);
  const between = (before - after) / (2 * (before - 2 * at + after)) || 0;
  return (best > length / 2 ? best - length : best) + between;
}
