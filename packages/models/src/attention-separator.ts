import {
  conv2d,
  depthwiseConv2d,
  globalLayerNorm,
  type Model,
  prelu,
  type Scope,
  tf,
  transposedConv2d,
} from '@siglab/nn';
import { z } from 'zod';
import { count } from './count.ts';

export const attentionSeparatorSchema = z
  .object({
    channels: count(1024).default(64).describe("C, the encoder's filters"),
    kernel: count(256).default(8).describe("the encoder's and decoder's length in samples"),
    stride: count(256).default(4).describe('samples from one encoded position to the next'),
    blocks: count(8).default(2).describe('N, the blocks of units'),
    units: count(10).default(4).describe('R, the units of a block, with dilations 1, 2, 4…'),
    unit: z
      .enum(['paper', 'improved'])
      .default('improved')
      .describe('as printed, or with a PReLU after the 1×1 convolution'),
    taps: count(15).default(3).describe("each depthwise convolution's length"),
    largeKernel: z.boolean().default(true).describe('keep the dilated depthwise convolution'),
    context: z.boolean().default(true).describe('keep the global context block'),
    positionTerm: z.boolean().default(true).describe("keep that block's position term G"),
  })
  .refine(({ kernel, stride }) => stride <= kernel, {
    path: ['stride'],
    error: 'A stride longer than the kernel skips samples. Lower stride or raise kernel.',
  });
export type AttentionSeparatorSettings = z.infer<typeof attentionSeparatorSchema>;

/** Padded to this width, a kernel spans both I and Q from either. */
const acrossIQ = 3;
const bottleneckRatio = 4;

/**
 * The separation network of Ma et al. (2022), Fig. 2. The mixture and each of the two sources are
 * [batch, samples, 2]; features are [batch, positions, 2, channels]. `added` is a layer of
 * one's own, between the last unit and the masks.
 */
export function attentionSeparator(
  scope: Scope,
  mixture: tf.Tensor3D,
  settings: AttentionSeparatorSettings,
  added: Model<tf.Tensor4D, tf.Tensor4D> = (_, features) => features,
): tf.Tensor3D[] {
  const encoded = encoder(scope.child('encoder'), mixture, settings);
  const masks = masker(scope.child('masker'), encoded, settings, added);
  return masks.map((mask) =>
    decoder(scope.child('decoder'), encoded.mul(mask), mixture.shape, settings),
  );
}

/** Eq. 3 to 5. */
function encoder(
  scope: Scope,
  mixture: tf.Tensor3D,
  { channels, kernel, stride }: AttentionSeparatorSettings,
): tf.Tensor4D {
  const image = mixture.expandDims<tf.Tensor4D>(3);
  return conv2d(scope, image, {
    channels,
    kernel: [kernel, acrossIQ],
    stride: [stride, 1],
    bias: false,
  }).relu();
}

/** Fig. 4. */
function masker(
  scope: Scope,
  encoded: tf.Tensor4D,
  settings: AttentionSeparatorSettings,
  added: Model<tf.Tensor4D, tf.Tensor4D>,
): tf.Tensor4D[] {
  let features = encoded;
  for (let block = 0; block < settings.blocks; block++) {
    for (let r = 0; r < settings.units; r++) {
      features = features.add(
        attentionUnit(scope.child('unit', block, r), features, 2 ** r, settings),
      );
    }
  }
  // What the residual path has gathered is the sum of all the units' outputs.
  const sum = added(scope.child('added'), features.sub(encoded));
  const gathered = prelu(scope.child('prelu'), sum);
  return [0, 1].map((source) =>
    conv2d(scope.child('mask', source), gathered, { channels: settings.channels }).sigmoid(),
  );
}

/** E′ = I + A + G: Fig. 5 and eq. 11. */
function attentionUnit(
  scope: Scope,
  x: tf.Tensor4D,
  dilation: number,
  settings: AttentionSeparatorSettings,
): tf.Tensor4D {
  const local = largeKernelBlock(scope, x, dilation, settings);
  if (!settings.context) return local;
  const context = globalContext(scope.child('context'), local);
  const fused = local.add<tf.Tensor4D>(channelTerm(scope.child('channelTerm'), context));
  return settings.positionTerm
    ? fused.add(positionTerm(scope.child('positionTerm'), context, local))
    : fused;
}

/** I, eq. 6. */
function largeKernelBlock(
  scope: Scope,
  x: tf.Tensor4D,
  dilation: number,
  { channels, taps, largeKernel, unit }: AttentionSeparatorSettings,
): tf.Tensor4D {
  const kernel: [number, number] = [taps, acrossIQ];
  let y = globalLayerNorm(scope.child('inputNorm'), x);
  y = depthwiseConv2d(scope.child('depthwise'), y, { kernel });
  if (largeKernel)
    y = depthwiseConv2d(scope.child('dilated'), y, { kernel, dilation: [dilation, 1] });
  y = conv2d(scope.child('pointwise'), y, { channels });
  // As printed, a unit has no local nonlinearity with which to decide on a symbol.
  if (unit === 'improved') y = prelu(scope.child('prelu'), y);
  return globalLayerNorm(scope.child('outputNorm'), y);
}

/** O, eq. 8: [batch, 1, 1, channels]. */
function globalContext(scope: Scope, local: tf.Tensor4D): tf.Tensor4D {
  const positions = [1, 2];
  const logits = conv2d(scope, local, { channels: 1, bias: false });
  const weights = logits.sub(logits.max(positions, true)).exp();
  return local.mul(weights).sum(positions, true).div(weights.sum(positions, true));
}

/** A, eq. 9: [batch, 1, 1, channels]. */
function channelTerm(scope: Scope, context: tf.Tensor4D): tf.Tensor4D {
  const channels = context.shape[3];
  const narrow = conv2d(scope.child('squeeze'), context, {
    channels: Math.ceil(channels / bottleneckRatio),
  });
  return conv2d(scope.child('expand'), globalLayerNorm(scope.child('norm'), narrow).relu(), {
    channels,
  });
}

/**
 * G, eq. 10: [batch, positions, 2, 1]. A mean over the channels only rescales U₄. With the printed
 * sum, G grows with the width and training stalls.
 */
function positionTerm(scope: Scope, context: tf.Tensor4D, local: tf.Tensor4D): tf.Tensor4D {
  return local.mul(conv2d(scope, context, { channels: context.shape[3] })).mean(3, true);
}

/** Eq. 12, without its ReLU, which could not give a signed signal. */
function decoder(
  scope: Scope,
  masked: tf.Tensor4D,
  [, samples]: number[],
  { kernel, stride }: AttentionSeparatorSettings,
): tf.Tensor3D {
  const geometry = {
    channels: 1,
    kernel: [kernel, acrossIQ],
    stride: [stride, 1],
    size: [samples, 2],
  } as const;
  return transposedConv2d(scope, masked, geometry).squeeze([3]);
}
