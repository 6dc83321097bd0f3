import { type NdArray, type Random, zeros } from '@siglab/core';
import { type Balance, classBalancedWeights } from '@siglab/losses';
import type { tf } from '@siglab/nn';
import { checkOutput } from '../../network-outputs.ts';
import type { Lesson } from '../../training/index.ts';
import type { LossSettings, ShipsConfig } from './config.ts';
import type { ShipsParts } from './parts.ts';

/** One segment, ready for the network. */
export interface Example {
  /** [bins, channels]. */
  input: NdArray<Float32Array>;
  label: number;
  recording: number;
  group?: number;
}

interface Batch {
  inputs: tf.Tensor3D;
  targets: tf.Tensor;
  balance: Balance;
}

export function shipLesson(
  examples: Example[],
  classes: number,
  { loss, stretch, training }: Pick<ShipsConfig, 'loss' | 'stretch' | 'training'>,
  parts: ShipsParts,
  random: Random,
): Lesson<Batch> {
  const counts = new Array<number>(classes).fill(0);
  for (const { label } of examples) counts[label]++;
  const balance = balanceOf(loss, counts);
  const { shape, values } = examples[0].input;
  return {
    objective(scope, { inputs, targets, balance }) {
      const { logits } = parts.network(scope, inputs, classes);
      checkOutput('{logits}', logits, targets.shape);
      return parts.loss(logits, targets, balance).mean();
    },
    batch(step) {
      const draws = random.stream(step);
      const [inputs, targets] = [
        zeros([training.batch, ...shape]),
        zeros([training.batch, classes]),
      ];
      for (let at = 0; at < training.batch; at++) {
        const { input, label } = examples[draws.integer(examples.length)];
        const slot = inputs.values.subarray(at * values.length, (at + 1) * values.length);
        if (stretch > 0) writeStretched(input, (1 + stretch) ** draws.uniform(-1, 1), slot);
        else slot.set(input.values);
        targets.values[at * classes + label] = 1;
      }
      return { inputs, targets, balance };
    },
  };
}

/** Every loss is a member of one family. `counts` are the classes' training examples. */
export function balanceOf({ kind, gamma, ...own }: LossSettings, counts: number[]) {
  const { beta, q } = {
    crossEntropy: { beta: 0, q: 0 },
    logitAdjusted: { beta: 0, q: 0 },
    focal: { beta: 0, q: 1 },
    balancedFocal: { beta: own.beta, q: 1 },
    adjustable: own,
    tuned: own,
  }[kind];
  const seen = counts.map((count) => Math.max(count, 1));
  const row = (values: number[]) => ({
    shape: [1, seen.length],
    values: Float32Array.from(values),
  });
  const offsets = seen.map((count) => (kind === 'logitAdjusted' ? Math.log(count) : 0));
  return { weights: row(classBalancedWeights(seen, beta)), offsets: row(offsets), gamma, q };
}

/** The same ship at another speed: every line moves in proportion to its frequency. */
function writeStretched(
  { shape: [bins, channels], values }: NdArray<Float32Array>,
  speed: number,
  slot: Float32Array,
): void {
  for (let bin = 0; bin < bins; bin++) {
    // The nearest bin, since interpolating would blunt the lines. The first is at one bin, not at 0.
    const from = Math.min(Math.max(Math.round((bin + 1) / speed) - 1, 0), bins - 1);
    for (let at = 0; at < channels; at++) slot[bin * channels + at] = values[from * channels + at];
  }
}
