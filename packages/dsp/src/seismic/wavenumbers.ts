import { fft, inverseFft, powerOfTwoFrom } from '../spectra/fft.ts';

/** One frequency bin of every trace, transformed along the well. Up-going waves are in the first half. */
export function wavenumbersOf(rows: Float64Array[], bin: number, length: number): Float64Array {
  const column = new Float64Array(2 * length);
  for (let i = 0; i < rows.length; i++) {
    column[2 * i] = rows[i][2 * bin];
    column[2 * i + 1] = rows[i][2 * bin + 1];
  }
  return fft(column);
}

export const wavenumberCount = (rows: Float64Array[]) => powerOfTwoFrom(rows.length);

/** Scales each wavenumber, and adds it to that bin of the field whose direction it has. */
export function addByDirection(
  fields: Record<'up' | 'down', Float64Array[]>,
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
      rows[i][2 * bin] += column[2 * i];
      rows[i][2 * bin + 1] += column[2 * i + 1];
    }
  }
}
