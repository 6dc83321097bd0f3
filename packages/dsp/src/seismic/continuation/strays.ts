/** Waves of other slopes, such as shear and tube waves, which the smoother takes for noise. */
import { energyOf, medianOf } from '../../spectra/summaries.ts';
import type { Bins } from '../../spectra/bins.ts';
import { fft, inverseFft, powerOf, powerOfTwoFrom } from '../../spectra/fft.ts';
import { less, smoothed, type Spectra } from '../spectra.ts';

/** Frequencies whose power is pooled. */
const pooled = 8;
/** Beside the median over the wavenumbers, along which true noise is flat. */
const standsOut = 4;

/**
 * Adds to each field what is left of the record, stands out in the f-k plane and has its direction.
 * It gives the share of what was left that is still noise.
 */
export function addStrays(spectra: Spectra, fields: Record<'up' | 'down', Bins[]>): number {
  const { rows } = less(less(spectra, fields.up), fields.down);
  const [bins, count] = [spectra.power.length, powerOfTwoFrom(rows.length)];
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

/** One frequency bin of every trace, transformed along the well. Up-going waves are in the first half. */
function wavenumbersOf(rows: Bins[], bin: number, length: number): Float64Array {
  const column = new Float64Array(2 * length);
  for (let i = 0; i < rows.length; i++) {
    column[2 * i] = rows[i].re[bin];
    column[2 * i + 1] = rows[i].im[bin];
  }
  return fft(column);
}

/** Scales each wavenumber, and adds it to that bin of the field whose direction it has. */
function addByDirection(
  fields: Record<'up' | 'down', Bins[]>,
  bin: number,
  wavenumbers: Float64Array,
  gains: Float64Array,
): void {
  const half = gains.length / 2;
  for (const [rows, first] of [
    [fields.up, 0],
    [fields.down, half],
  ] as const) {
    const kept = new Float64Array(wavenumbers.length);
    for (let k = first + 1; k < first + half; k++) {
      kept[2 * k] = gains[k] * wavenumbers[2 * k];
      kept[2 * k + 1] = gains[k] * wavenumbers[2 * k + 1];
    }
    const column = inverseFft(kept);
    for (let i = 0; i < rows.length; i++) {
      rows[i].re[bin] += column[2 * i];
      rows[i].im[bin] += column[2 * i + 1];
    }
  }
}
