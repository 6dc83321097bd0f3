import { batchNorm, conv2d, downsample, type Scope, tf, upsample } from '@siglab/nn';

export interface UNetSettings {
  /** The channels of each level, finest first. Their number is the depth. */
  channels: readonly number[];
  /** One for each source. */
  branches: number;
  /** More convolutions at the bottom, where they widen the view at least cost. None by default. */
  extraBlocks?: number;
  /** Scales each output before its tanh. Below 1 it suits signals that are mostly quiet. */
  outputGain?: number;
}

const leak = 0.2;

/**
 * The multi-branch U-Net of the knowledge paper: one encoder, and a decoder for each branch. The
 * image is [batch, height, width, components], of any size; each output has its shape. All lie
 * between −1 and 1.
 */
export function uNet(
  scope: Scope,
  image: tf.Tensor4D,
  { channels, branches, extraBlocks = 0, outputGain = 1 }: UNetSettings,
): tf.Tensor4D[] {
  const skips: tf.Tensor4D[] = [];
  let x = image;
  for (const [level, width] of channels.entries()) {
    skips.push(block(scope.child('encoder', level), x, width));
    x = downsample(skips[level]);
  }
  x = block(scope.child('bottom'), x, x.shape[3]);
  for (let at = 0; at < extraBlocks; at++) x = block(scope.child('extra', at), x, x.shape[3]);
  return Array.from({ length: branches }, (_, branch) =>
    decoder(scope.child('branch', branch), x, skips, image.shape[3])
      .mul<tf.Tensor4D>(outputGain)
      .tanh(),
  );
}

/** The numbers in one map of every level, for each pixel of the image. */
export function uNetWidth(channels: readonly number[]): number {
  return channels.reduce((sum, width, level) => sum + width / 4 ** level, 0);
}

/** Skips are added, which costs half the multiplications of joining them side by side. */
function decoder(
  scope: Scope,
  bottom: tf.Tensor4D,
  skips: tf.Tensor4D[],
  components: number,
): tf.Tensor4D {
  const top = skips.reduceRight((coarse, skip, level) => {
    const [, height, width] = skip.shape;
    const finer = skips[Math.max(0, level - 1)];
    return block(scope.child(level), skip.add(upsample(coarse, height, width)), finer.shape[3]);
  }, bottom);
  return conv2d(scope.child('output'), top, { channels: components });
}

function block(scope: Scope, x: tf.Tensor4D, channels: number): tf.Tensor4D {
  const filtered = conv2d(scope, x, { channels, kernel: 3, bias: false });
  return tf.leakyRelu(batchNorm(scope.child('norm'), filtered), leak);
}
