import { bidirectional, dense, globalLayerNorm, type Scope, tf } from '@siglab/nn';
import { z } from 'zod';
import { count } from './count.ts';
import { filterBankSettings, separateByMasks } from './filter-bank.ts';

export const dprnnSchema = z.object({
  ...filterBankSettings(64),
  bottleneck: count(1024).default(32).describe('the channels between blocks'),
  units: count(1024).default(32).describe("each LSTM's, in each direction"),
  hop: count(128)
    .default(4)
    .describe('P, frames from one chunk to the next; a chunk has twice as many'),
  blocks: count(8).default(2).describe('B, the dual-path blocks'),
});
type Settings = z.infer<typeof dprnnSchema>;

/** The dual-path RNN of Luo, Chen and Yoshioka (2020). Each signal is [batch, samples, 2]. */
export function dprnn(scope: Scope, mixture: tf.Tensor3D, settings: Settings): tf.Tensor3D[] {
  return separateByMasks(scope, mixture, settings, (encoded) => {
    const normalised = globalLayerNorm(scope.child('norm'), encoded);
    let chunks = segment(
      dense(scope.child('bottleneck'), normalised, settings.bottleneck),
      settings.hop,
    );
    for (let block = 0; block < settings.blocks; block++) {
      for (const path of ['intra', 'inter']) {
        chunks = recurrentPath(scope.child(path, block), chunks, settings).transpose([0, 2, 1, 3]);
      }
    }
    return overlapAdd(chunks, encoded.shape[1]);
  });
}

/** A residual bidirectional LSTM along axis 2. x: [batch, sequences, steps, channels]. */
function recurrentPath(scope: Scope, x: tf.Tensor4D, { units }: Settings): tf.Tensor4D {
  const [, , steps, channels] = x.shape;
  const sequences = x.reshape<tf.Tensor3D>([-1, steps, channels]);
  const states = bidirectional(scope.child('lstm'), sequences, { cell: 'lstm', units });
  const projected = dense(scope.child('project'), states, channels).reshape<tf.Tensor4D>(x.shape);
  return x.add(globalLayerNorm(scope.child('norm'), projected));
}

/** Every frame lands in two chunks: [batch, frames, channels] to [batch, chunks, 2 × hop, channels]. */
export function segment(x: tf.Tensor3D, hop: number): tf.Tensor4D {
  const [batch, frames, channels] = x.shape;
  const spare = Math.ceil(frames / hop) * hop - frames;
  const halves = [hop, 0].map((before) =>
    x
      .pad([
        [0, 0],
        [before, spare + hop - before],
        [0, 0],
      ])
      .reshape<tf.Tensor4D>([batch, -1, hop, channels]),
  );
  return tf.concat(halves, 2);
}

export function overlapAdd(chunks: tf.Tensor4D, frames: number): tf.Tensor3D {
  const [batch, , length, channels] = chunks.shape;
  const [early, late] = tf.split(chunks, 2, 2).map((half) => half.reshape([batch, -1, channels]));
  return early.slice([0, length / 2], [-1, frames]).add(late.slice([0, 0], [-1, frames]));
}
