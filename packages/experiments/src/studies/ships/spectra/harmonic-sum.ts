import type { LabelledSpectrum } from '@siglab/datasets';
import { medianOf } from '@siglab/dsp';

/**
 * The baseline: the rate from 0.7 to 8 Hz whose first five harmonics stand highest above a running
 * median, with harmonic k weighted by 1 / √k. Its blade count is the commonest in `training`.
 */
export function harmonicSum(training: readonly LabelledSpectrum[]) {
  const votes = (blades: number) => training.filter((it) => it.blades === blades).length;
  const [blades] = [2, 3, 4, 5, 6, 7].sort((a, b) => votes(b) - votes(a));
  return ({ amplitudes }: Pick<LabelledSpectrum, 'amplitudes'>) => {
    const lines = amplitudes.map(
      (value, k) => value / medianOf(amplitudes.subarray(Math.max(k - 15, 5), Math.max(k, 5) + 16)),
    );
    const rates = Array.from({ length: 731 }, (_, i) => 0.7 + i / 100);
    const sums = rates.map((hz) =>
      [1, 2, 3, 4, 5].reduce((sum, k) => sum + lines[Math.round(10 * k * hz)] / Math.sqrt(k), 0),
    );
    return { shaftHz: rates[sums.indexOf(Math.max(...sums))], blades };
  };
}
