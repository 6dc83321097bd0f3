/** The baseline: the rate from 0.7 to 8 Hz whose harmonics stand highest above a running median. */
import type { LabelledSpectrum } from '@siglab/datasets';
import { bladeCounts, isNearShaftRate, medianOf } from '@siglab/dsp';
import { bestOf } from '../probabilities.ts';

const ratesHz = Array.from({ length: 731 }, (_, i) => 0.7 + i / 100);

const measures = [
  (value: number, median: number) => value - median,
  (value: number, median: number) => value / median - 1,
];
/** The weights of a sum's terms: so many harmonics, each weighted by a power of its order. */
const weightings = [3, 5, 8, 12].flatMap((length) =>
  [0, 0.5, 1].map((fade) => Array.from({ length }, (_, at) => (at + 1) ** -fade)),
);

/** It takes the measure and weighting that suit `training` best, and its commonest blade count. */
export function harmonicSum(training: readonly LabelledSpectrum[]) {
  const votes = bladeCounts.map((count) => training.filter((it) => it.blades === count).length);
  const marks = training.map(({ amplitudes, shaftHz = NaN }) =>
    answersFor(amplitudes).map((hz) => isNearShaftRate(hz, shaftHz)),
  );
  const choice = bestOf(marks[0].map((_, at) => marks.filter((right) => right[at]).length));
  return ({ amplitudes }: Pick<LabelledSpectrum, 'amplitudes'>) => ({
    shaftHz: answersFor(amplitudes)[choice],
    blades: bladeCounts[bestOf(votes)],
  });
}

/** They depend on one spectrum and on no label, so folds share them. */
const knownAnswers = new WeakMap<Float32Array, number[]>();

/** A rate for each measure and weighting. */
function answersFor(amplitudes: Float32Array): number[] {
  const known = knownAnswers.get(amplitudes);
  if (known) return known;
  const medians = amplitudes.map((_, k) =>
    medianOf(amplitudes.subarray(Math.max(k - 10, 5), Math.max(k, 5) + 11)),
  );
  const answers = measures.flatMap((measure) => {
    const lines = amplitudes.map((value, k) => measure(value, medians[k]));
    return weightings.map(
      (weights) => ratesHz[bestOf(ratesHz.map((hz) => sumAt(hz, lines, weights)))],
    );
  });
  knownAnswers.set(amplitudes, answers);
  return answers;
}

function sumAt(hz: number, lines: Float32Array, weights: number[]): number {
  const count = Math.min(weights.length, Math.floor((lines.length - 1) / (10 * hz)));
  let sum = 0;
  for (let k = 1; k <= count; k++) sum += weights[k - 1] * lines[Math.round(10 * k * hz)];
  return sum;
}
