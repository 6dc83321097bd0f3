/** Waves of other slopes, such as shear and tube waves, which the smoother takes for noise. */
import { medianOf } from '../../spectra/averages.ts';
import { powerOf } from '../../spectra/fft.ts';
import { energyOf } from '../gather.ts';
import { less, smoothed, type Spectra } from '../spectra.ts';
import { addByDirection, wavenumberCount, wavenumbersOf } from '../wavenumbers.ts';

/** Frequencies whose power is pooled. */
const pooled = 8;
/** Beside the median over the wavenumbers, along which true noise is flat. */
const standsOut = 4;

/**
 * Adds to each field what is left of the record, stands out in the f-k plane and has its direction.
 * It gives the share of what was left that is still noise.
 */
export function addStrays(spectra: Spectra, fields: Record<'up' | 'down', Float64Array[]>): number {
  const { rows } = less(less(spectra, fields.up), fields.down);
  const [bins, count] = [spectra.power.length, wavenumberCount(rows)];
  let [total, noise] = [0, 0];
  for (let first = 1; first < bins; first += pooled) {
    const length = Math.min(pooled, bins - first);
    const columns = Array.from({ length }, (_, at) => wavenumbersOf(rows, first + at, count));
    const summed = columns.map(powerOf).reduce((a, b) => a.map((power, k) => power + b[k]));
    const power = smoothed(summed, 1);
    const least = standsOut * medianOf(power);
    const gains = power.map((value) => (value > least ? 1 - least / value : 0));
    total += columns.reduce((sum, column) => sum + energyOf(column), 0);
    noise += summed.reduce((sum, value, k) => sum + value * (1 - gains[k]), 0);
    if (gains.some(Boolean))
      columns.forEach((it, at) => addByDirection(fields, first + at, it, gains));
  }
  return noise / (total || 1);
}
