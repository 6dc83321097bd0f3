/** Fits one receiver to what all the other traces predict for it. */
import { type Beliefs, beliefSize, type Reading } from './beliefs.ts';
import type { Slice } from './smoother.ts';
import { sparseStep } from './sparse-step.ts';
import type { Receiver } from './well.ts';

const varianceOfSum = (b: Beliefs, at: number) => b[at + 4] + b[at + 5] + 2 * b[at + 6];

export function fitGainAndLateness(
  receiver: Receiver,
  { values, variances }: Reading,
  predicted: Beliefs,
  { comb, radian }: Slice,
): void {
  const [curvature, slope] = [new Float64Array(4), new Float64Array(2)];
  for (let k = 0, at = 0; k < variances.length; k++, at += beliefSize) {
    const omega = comb.first + k * comb.step;
    const re = predicted[at] + predicted[at + 2];
    const im = predicted[at + 1] + predicted[at + 3];
    const weight = 1 / (varianceOfSum(predicted, at) + variances[k]);
    const power = weight * (re * re + im * im);
    curvature[0] += power;
    curvature[3] += power * omega * omega;
    slope[0] += weight * (values[2 * k] * re + values[2 * k + 1] * im) - power;
    slope[1] += weight * omega * (values[2 * k] * im - values[2 * k + 1] * re);
  }
  const [logGain, lateness] = sparseStep(
    [
      { value: Math.log(Math.abs(receiver.gain)), usual: 0, unit: 1, range: 0.5 },
      { value: receiver.lateness, usual: 0, unit: radian, range: 1 },
    ],
    curvature,
    slope,
  );
  Object.assign(receiver, { gain: Math.sign(receiver.gain) * Math.exp(logGain), lateness });
}

/**
 * MacKay's evidence for a variance: it is right when the misses that are seen match those that are
 * expected, each weighted by the share that the variance has in it.
 */
export interface Evidence {
  readonly seen: Float64Array;
  readonly expected: Float64Array;
}

export function variancesRatio(seen: number, expected: number): number {
  return Math.min(Math.max(seen / expected, 0.2), 100);
}

/** Rescales the receiver's noise, and adds to the evidence for the noise at each frequency. */
export function fitNoise(
  receiver: Receiver,
  { values, variances }: Reading,
  predicted: Beliefs,
  evidence: Evidence,
): void {
  const count = variances.length;
  const surprises = new Float64Array(count);
  let seen = 0;
  let expected = 0;
  for (let k = 0, at = 0; k < count; k++, at += beliefSize) {
    const re = values[2 * k] - predicted[at] - predicted[at + 2];
    const im = values[2 * k + 1] - predicted[at + 1] - predicted[at + 3];
    const weight = 1 / (varianceOfSum(predicted, at) + variances[k]);
    const share = variances[k] * weight;
    surprises[k] = share * weight * (re * re + im * im);
    seen += surprises[k];
    expected += share;
    evidence.expected[k] += share;
  }
  for (let k = 0; k < count; k++) evidence.seen[k] += (surprises[k] * expected) / (seen || 1);
  receiver.noise *= variancesRatio(seen, expected);
}
