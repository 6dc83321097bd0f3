/**
 * Two streams at one rate leave H short of rank, so no linear filter can part them. But with the
 * symbols of both in order of time, and HᴴH/σ² + I = LᴴL for a lower triangular L,
 *
 *     ‖y − Ha‖²/σ² = ‖w − La‖² − ‖a‖² + a constant,   where Lᴴw = Hᴴy/σ².
 *
 * Row m of w − La involves no symbol after the m-th, so the symbols can be sought one at a time.
 * Leaving a symbol's row out takes that symbol for Gaussian noise, which is right at the edges.
 */
import type { Baseband } from '../model/baseband.ts';
import { type Columns, correlate, type Source } from '../model/source.ts';

/** One source's symbols that touch the samples. Those from `first` up to `end` are sought. */
export interface Unknowns {
  readonly source: Source;
  readonly columns: Columns;
  /** Earlier symbols are known, and already taken out of the samples. */
  readonly known: number;
  readonly first: number;
  readonly end: number;
}

export interface Whitened {
  /** Whose symbol each step seeks, and which of them. */
  readonly owners: Uint8Array;
  readonly indices: Int32Array;
  /** How many entries of a row are kept, from the diagonal leftward. */
  readonly band: number;
  /** L: [steps, band, 2]. */
  readonly rows: Float64Array;
  /** w: [steps, 2]. */
  readonly targets: Float64Array;
}

let workspace = new Float64Array(0);

/** The result's rows last until the next call. */
export function whiten(samples: Baseband, unknowns: Unknowns[], noisePower: number): Whitened {
  const { owners, indices } = interleaved(unknowns);
  const count = owners.length;
  const starts = new Float64Array(count);
  for (let m = 0; m < count; m++) starts[m] = unknowns[owners[m]].columns.starts[indices[m]];
  const widest = Math.max(...unknowns.map(({ columns }) => columns.width));
  let band = 1;
  for (let m = 0; m < count; m++) while (m >= band && starts[m] - starts[m - band] < widest) band++;

  if (workspace.length < 2 * band * count) workspace = new Float64Array(4 * band * count);
  const system = {
    owners,
    indices,
    band,
    rows: workspace,
    targets: new Float64Array(2 * count),
  };
  fillNormalEquations(system, samples, unknowns, noisePower);
  const leading = unknowns.reduce((sum, { known, first }) => sum + first - known, 0);
  const end = unknowns.reduce((sum, { first, end }) => sum + end - first, leading);
  for (let m = 0; m < leading; m++) eliminateDownward(system, m);
  for (let m = count - 1; m >= leading; m--) eliminateUpward(system, m, leading);
  return {
    owners: owners.subarray(leading, end),
    indices: indices.subarray(leading, end),
    band,
    rows: system.rows.subarray(2 * band * leading, 2 * band * end),
    targets: system.targets.subarray(2 * leading, 2 * end),
  };
}

function interleaved(unknowns: Unknowns[]) {
  const next = unknowns.map(({ known }) => known);
  const times = unknowns.map(({ source }) => source.time.values);
  const count = times.reduce((sum, { length }, owner) => sum + length - next[owner], 0);
  const owners = new Uint8Array(count);
  const indices = new Int32Array(count);
  const nextTime = (owner: number) =>
    owner < times.length && next[owner] < times[owner].length
      ? times[owner][next[owner]]
      : Infinity;
  for (let m = 0; m < count; m++) {
    owners[m] = nextTime(1) < nextTime(0) ? 1 : 0;
    indices[m] = next[owners[m]]++;
  }
  return { owners, indices };
}

/** Writes HᴴH/σ² + I into the rows, and Hᴴy/σ² into the targets. */
function fillNormalEquations(
  { owners, indices, band, rows, targets }: Whitened,
  samples: Baseband,
  unknowns: Unknowns[],
  noisePower: number,
): void {
  const columns = unknowns.map((it) => it.columns);
  const matched = columns.map((it) => correlate(it, samples));
  const length = samples.values.length;
  for (let m = 0; m < owners.length; m++) {
    const { width, starts, values } = columns[owners[m]];
    const start = (2 * (starts[indices[m]] - samples.start)) | 0;
    const offset = 2 * width * indices[m] - start;
    for (let lag = 0; lag < band && lag <= m; lag++) {
      const other = columns[owners[m - lag]];
      const otherValues = other.values;
      const otherStart = (2 * (other.starts[indices[m - lag]] - samples.start)) | 0;
      const first = Math.max(start, otherStart, 0);
      const end = offset + Math.min(start + 2 * width, otherStart + 2 * other.width, length);
      let from = 2 * other.width * indices[m - lag] - otherStart + first;
      let re = 0;
      let im = 0;
      for (let at = offset + first; at < end; at += 2, from += 2) {
        re += values[at] * otherValues[from] + values[at + 1] * otherValues[from + 1];
        im += values[at] * otherValues[from + 1] - values[at + 1] * otherValues[from];
      }
      rows[2 * (m * band + lag)] = re / noisePower + (lag === 0 ? 1 : 0);
      rows[2 * (m * band + lag) + 1] = im / noisePower;
    }
    targets[2 * m] = matched[owners[m]][2 * indices[m]] / noisePower;
    targets[2 * m + 1] = matched[owners[m]][2 * indices[m] + 1] / noisePower;
  }
}

/** Integrates symbol `pivot` out of the rows below it. */
function eliminateDownward({ owners, band, rows, targets }: Whitened, pivot: number): void {
  const diagonal = rows[2 * band * pivot];
  for (let down = 1; down < band && pivot + down < owners.length; down++) {
    const row = 2 * band * (pivot + down);
    const re = rows[row + 2 * down] / diagonal;
    const im = rows[row + 2 * down + 1] / diagonal;
    for (let across = 1; across <= down; across++) {
      const from = 2 * (band * (pivot + across) + across);
      rows[row + 2 * (down - across)] -= re * rows[from] + im * rows[from + 1];
      rows[row + 2 * (down - across) + 1] -= im * rows[from] - re * rows[from + 1];
    }
    targets[2 * (pivot + down)] -= re * targets[2 * pivot] - im * targets[2 * pivot + 1];
    targets[2 * (pivot + down) + 1] -= re * targets[2 * pivot + 1] + im * targets[2 * pivot];
  }
}

/** One step of Cholesky's method from the bottom: turns row `pivot` into that of L and of w. */
function eliminateUpward({ band, rows, targets }: Whitened, pivot: number, top: number): void {
  const row = 2 * band * pivot;
  const reach = Math.min(band, pivot - top + 1);
  const end = row + 2 * reach;
  const scale = 1 / Math.sqrt(Math.max(rows[row], 1));
  for (let at = row; at < end; at++) rows[at] *= scale;
  const targetRe = (targets[2 * pivot] *= scale);
  const targetIm = (targets[2 * pivot + 1] *= scale);
  for (let up = 1; up < reach; up++) {
    const re = rows[row + 2 * up];
    const im = rows[row + 2 * up + 1];
    for (let from = row + 2 * up, at = row - 2 * band * up; from < end; from += 2, at += 2) {
      const fromRe = rows[from];
      const fromIm = rows[from + 1];
      rows[at] -= re * fromRe + im * fromIm;
      rows[at + 1] -= re * fromIm - im * fromRe;
    }
    targets[2 * (pivot - up)] -= re * targetRe + im * targetIm;
    targets[2 * (pivot - up) + 1] -= re * targetIm - im * targetRe;
  }
}
