import { dense, depthwiseConv2d, globalLayerNorm, prelu, type Scope, tf } from '@siglab/nn';
import { z } from 'zod';
import { count } from './count.ts';
import { filterBankSettings, separateByMasks } from './filter-bank.ts';

export const convTasNetSchema = z.object({
  ...filterBankSettings(128),
  bottleneck: count(1024).default(32).describe('B, the channels of the residual and skip paths'),
  channels: count(2048).default(64).describe('H, the channels inside a block'),
  blocks: count(10).default(3).describe('X, the blocks of a repeat, with dilations 1, 2, 4…'),
  repeats: count(8).default(2).describe('R'),
});
type Settings = z.infer<typeof convTasNetSchema>;

/** Luo and Mesgarani (2019), in its non-causal form. Each signal is [batch, samples, 2]. */
export function convTasNet(scope: Scope, mixture: tf.Tensor3D, settings: Settings): tf.Tensor3D[] {
  const { bottleneck, blocks, repeats } = settings;
  return separateByMasks(scope, mixture, settings, (encoded) => {
    const normalised = globalLayerNorm(scope.child('norm'), encoded);
    let features = dense(scope.child('bottleneck'), normalised, bottleneck);
    const skips = Array.from({ length: repeats * blocks }, (_, at) => {
      const own = scope.child('block', at);
      const hidden = block(own, features, 2 ** (at % blocks), settings);
      // Nothing follows the last block to use its residual path.
      if (at + 1 < repeats * blocks) {
        features = features.add(dense(own.child('residual'), hidden, bottleneck));
      }
      return dense(own.child('skip'), hidden, bottleneck);
    });
    return tf.addN(skips);
  });
}

function block(scope: Scope, x: tf.Tensor3D, dilation: number, { channels }: Settings) {
  const activate = (name: string, y: tf.Tensor3D) =>
    globalLayerNorm(scope.child(name, 'norm'), prelu(scope.child(name, 'prelu'), y));
  const wide = activate('first', dense(scope.child('widen'), x, channels));
  const filtered = depthwiseConv2d(scope.child('depthwise'), wide.expandDims<tf.Tensor4D>(2), {
    kernel: [3, 1],
    dilation: [dilation, 1],
  });
  return activate('second', filtered.squeeze([2]));
}
