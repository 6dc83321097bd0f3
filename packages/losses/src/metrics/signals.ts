import { Matrix, pseudoInverse } from 'ml-matrix';
import { permutations } from '../permutation-invariant.ts';

// Signals here are complex, with I and Q interleaved: [samples, 2].

/** One real part of a signal: 0 for I, 1 for Q. */
type Part = readonly [signal: Float32Array, part: number];

const partsOf = (signal: Float32Array): Part[] => [
  [signal, 0],
  [signal, 1],
];

function dot([a, partOfA]: Part, [b, partOfB]: Part): number {
  let sum = 0;
  for (let at = 0; at < a.length; at += 2) sum += a[at + partOfA] * b[at + partOfB];
  return sum;
}

/** Scores stay within this of 0 dB, so that silence and perfection can both be averaged. */
const limitDb = 100;

/** SI-SNR that forgives one complex gain. A silent estimate or target scores −100 dB. */
export function siSnrDb(estimate: Float32Array, target: Float32Array): number {
  const [[yi, yq], [si, sq]] = [partsOf(estimate), partsOf(target)];
  const overlap = (dot(yi, si) + dot(yq, sq)) ** 2 + (dot(yq, si) - dot(yi, sq)) ** 2;
  if (overlap === 0) return -limitDb;
  const projected = overlap / (dot(si, si) + dot(sq, sq));
  const noise = Math.max(0, dot(yi, yi) + dot(yq, yq) - projected);
  return Math.max(-limitDb, Math.min(limitDb, 10 * Math.log10(projected / noise)));
}

/**
 * Restores what a scale-free loss leaves open. Each output gets the real 2 × 2 map of its I and Q
 * (gains, signs and rotation) that brings the outputs' sum closest to the mixture.
 */
export function fitToMixture(outputs: Float32Array[], mixture: Float32Array): Float32Array[] {
  const parts = outputs.flatMap(partsOf);
  const products = (others: Part[]) => new Matrix(parts.map((a) => others.map((b) => dot(a, b))));
  const gains = pseudoInverse(products(parts), 1e-12).mmul(products(partsOf(mixture)));
  return outputs.map((output, index) => {
    const [fromI, fromQ] = [gains.getRow(2 * index), gains.getRow(2 * index + 1)];
    return output.map((_, at) => {
      const part = at % 2;
      return fromI[part] * output[at - part] + fromQ[part] * output[at - part + 1];
    });
  });
}

/** The estimates in the order that gives the best mean SI-SNR against the targets. */
export function inOrderOf(targets: Float32Array[], estimates: Float32Array[]): Float32Array[] {
  const score = (order: Float32Array[]) =>
    order.reduce((sum, estimate, i) => sum + siSnrDb(estimate, targets[i]), 0);
  return permutations(estimates).reduce((best, order) =>
    score(order) > score(best) ? order : best,
  );
}

/** The target's energy over the error's, for real or complex signals. It forgives no gain. */
export function snrDb(estimate: Float32Array, target: Float32Array): number {
  const energy = target.reduce((sum, value) => sum + value * value, 0);
  const error = target.reduce((sum, value, at) => sum + (value - estimate[at]) ** 2, 0);
  return error === 0
    ? limitDb
    : Math.max(-limitDb, Math.min(limitDb, 10 * Math.log10(energy / error)));
}
