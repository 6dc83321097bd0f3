import type { Values } from '@siglab/compute';

/** Complex bins as kernels take them, with the two parts apart. */
export interface Bins {
  readonly re: Values;
  readonly im: Values;
}

/** Rows of zeros, in one block of float32. */
export function zeroBins(rows: number, bins: number): Bins[] {
  const values = new Float32Array(2 * rows * bins);
  const part = (at: number) => values.subarray(at * bins, (at + 1) * bins);
  return Array.from({ length: rows }, (_, i) => ({ re: part(2 * i), im: part(2 * i + 1) }));
}

/** A view of some of the bins. */
export function runOf({ re, im }: Bins, first: number, end?: number): Bins {
  return { re: re.subarray(first, end), im: im.subarray(first, end) };
}

/** Copies as many bins as there is room for. */
export function copyBins(from: Bins, to: Bins): void {
  const { re, im } = from.re.length > to.re.length ? runOf(from, 0, to.re.length) : from;
  to.re.set(re);
  to.im.set(im);
}

/** The same, and fills any room that is left with zeros. */
export function padBins(from: Bins, to: Bins): void {
  copyBins(from, to);
  to.re.fill(0, from.re.length);
  to.im.fill(0, from.im.length);
}

export function addTo(totals: Float64Array, terms: Values): void {
  for (let at = 0; at < totals.length; at++) totals[at] += terms[at];
}
