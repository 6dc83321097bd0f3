/**
 * Gaussian beliefs about the down-going and up-going waves (D, U) at one depth, one belief for each
 * frequency of a comb, and the steps of a Kalman filter on them. All steps work in place.
 */

/** Eight numbers a frequency: D and U (complex), their variances, and E[δD δU*] (complex). */
export type Beliefs = Float64Array;
export const beliefSize = 8;

/** Multiplies D and U by complex factors. */
export function travel(b: Beliefs, down: Float64Array, up: Float64Array): void {
  for (let at = 0, k = 0; at < b.length; at += beliefSize, k += 2) {
    const pRe = down[k];
    const pIm = down[k + 1];
    const qRe = up[k];
    const qIm = up[k + 1];
    multiply(b, at, pRe, pIm);
    multiply(b, at + 2, qRe, qIm);
    b[at + 4] *= pRe * pRe + pIm * pIm;
    b[at + 5] *= qRe * qRe + qIm * qIm;
    multiply(b, at + 6, pRe * qRe + pIm * qIm, pIm * qRe - pRe * qIm);
  }
}

function multiply(values: Float64Array, at: number, re: number, im: number): void {
  const before = values[at];
  values[at] = before * re - values[at + 1] * im;
  values[at + 1] = before * im + values[at + 1] * re;
}

/** At a boundary D + U is kept, and D − U is multiplied by 1 + 2 · `contrast`. */
export function reflect(b: Beliefs, contrast: number): void {
  for (let at = 0; at < b.length; at += beliefSize) {
    const re = contrast * (b[at] - b[at + 2]);
    const im = contrast * (b[at + 1] - b[at + 3]);
    b[at] += re;
    b[at + 1] += im;
    b[at + 2] -= re;
    b[at + 3] -= im;
    const d = contrast * (b[at + 4] - b[at + 6]);
    const u = contrast * (b[at + 5] - b[at + 6]);
    const moved = contrast * (d + u);
    b[at + 4] += 2 * d + moved;
    b[at + 5] += 2 * u + moved;
    b[at + 6] -= d + u + moved;
    b[at + 7] *= 1 + 2 * contrast;
  }
}

/** Adds independent doubt to D and to U, in proportion to a spectrum. */
export function loosen(b: Beliefs, spectrum: Float64Array, down: number, up: number): Beliefs {
  for (let at = 0, k = 0; at < b.length; at += beliefSize, k++) {
    b[at + 4] += down * spectrum[k];
    b[at + 5] += up * spectrum[k];
  }
  return b;
}

/** A measurement of D + U, and the variance of its noise. */
export interface Reading {
  readonly values: Float64Array;
  readonly variances: Float64Array;
}

export function observe(b: Beliefs, { values, variances }: Reading): Beliefs {
  for (let at = 0, k = 0; at < b.length; at += beliefSize, k++) {
    // The covariances of D and of U with their sum are d + i·im and u − i·im.
    const d = b[at + 4] + b[at + 6];
    const u = b[at + 5] + b[at + 6];
    const im = b[at + 7];
    const weight = 1 / (d + u + variances[k]);
    const missRe = weight * (values[2 * k] - b[at] - b[at + 2]);
    const missIm = weight * (values[2 * k + 1] - b[at + 1] - b[at + 3]);
    b[at] += d * missRe - im * missIm;
    b[at + 1] += d * missIm + im * missRe;
    b[at + 2] += u * missRe + im * missIm;
    b[at + 3] += u * missIm - im * missRe;
    b[at + 4] -= weight * (d * d + im * im);
    b[at + 5] -= weight * (u * u + im * im);
    b[at + 6] -= weight * (d * u - im * im);
    b[at + 7] -= weight * im * (d + u);
  }
  return b;
}

/**
 * Joins `b` with independent beliefs about the same waves. `tension` is left holding, in the same
 * layout, W·(other − b) and W, where W is the inverse of the two covariances' sum.
 */
export function fuse(b: Beliefs, other: Beliefs, tension: Beliefs): Beliefs {
  for (let at = 0; at < b.length; at += beliefSize) {
    const dd = b[at + 4];
    const uu = b[at + 5];
    const re = b[at + 6];
    const im = b[at + 7];
    const sumD = dd + other[at + 4];
    const sumU = uu + other[at + 5];
    const sumRe = re + other[at + 6];
    const sumIm = im + other[at + 7];
    const scale = 1 / (sumD * sumU - sumRe * sumRe - sumIm * sumIm);
    const wD = (tension[at + 4] = scale * sumU);
    const wU = (tension[at + 5] = scale * sumD);
    const wRe = (tension[at + 6] = -scale * sumRe);
    const wIm = (tension[at + 7] = -scale * sumIm);

    const dRe = other[at] - b[at];
    const dIm = other[at + 1] - b[at + 1];
    const uRe = other[at + 2] - b[at + 2];
    const uIm = other[at + 3] - b[at + 3];
    const pullDRe = (tension[at] = wD * dRe + wRe * uRe - wIm * uIm);
    const pullDIm = (tension[at + 1] = wD * dIm + wRe * uIm + wIm * uRe);
    const pullURe = (tension[at + 2] = wU * uRe + wRe * dRe + wIm * dIm);
    const pullUIm = (tension[at + 3] = wU * uIm + wRe * dIm - wIm * dRe);
    b[at] += dd * pullDRe + re * pullURe - im * pullUIm;
    b[at + 1] += dd * pullDIm + re * pullUIm + im * pullURe;
    b[at + 2] += uu * pullURe + re * pullDRe + im * pullDIm;
    b[at + 3] += uu * pullUIm + re * pullDIm - im * pullDRe;

    // The covariance P becomes P − P·W·P.
    const size = re * re + im * im;
    const along = wRe * re + wIm * im;
    b[at + 4] -= dd * dd * wD + 2 * dd * along + size * wU;
    b[at + 5] -= uu * uu * wU + 2 * uu * along + size * wD;
    const common = dd * wD + uu * wU + 2 * along;
    b[at + 6] -= common * re + (dd * uu - size) * wRe;
    b[at + 7] -= common * im + (dd * uu - size) * wIm;
  }
  return b;
}
