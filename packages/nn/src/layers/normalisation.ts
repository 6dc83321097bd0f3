import type { Scope } from '../scope.ts';
import { tf } from '../tensorflow.ts';

const epsilon = 1e-5;

/** The axes between the batch's and the channels'. */
const positionAxes = (x: tf.Tensor) => [...x.shape.keys()].slice(1, -1);

/** Normalises each example over its positions and channels. x: [batch, …positions, channels]. */
export function globalLayerNorm<T extends tf.Tensor>(scope: Scope, x: T): T {
  return standardise(scope, x, x.rank - 1).y;
}

/** Normalises each position over its channels, as a transformer does. x: […, channels]. */
export function layerNorm<T extends tf.Tensor>(scope: Scope, x: T): T {
  const [gain, bias] = gainAndBias(scope, x);
  const { mean, variance } = tf.moments(x, -1, true);
  return x.sub(mean).mul(variance.add(epsilon).rsqrt()).mul(gain).add(bias);
}

/**
 * Normalises each channel over the batch and the positions, or, out of training, by running
 * averages of those statistics. x: [batch, …positions, channels].
 */
export function batchNorm<T extends tf.Tensor>(scope: Scope, x: T, momentum = 0.1): T {
  const channels = x.shape[x.rank - 1];
  const runningMean = scope.statistic('mean', [channels], () => 0);
  const runningVariance = scope.statistic('variance', [channels], () => 1);
  if (!scope.training) {
    const [gain, bias] = gainAndBias(scope, x);
    return x.sub(runningMean).mul(runningVariance.add(epsilon).rsqrt().mul(gain)).add(bias);
  }
  const { y, mean, variance } = standardise(scope, x, 0);
  const follow = (running: tf.Tensor, sample: tf.Tensor) =>
    running.mul(1 - momentum).add(sample.reshape([channels]).mul(momentum));
  const count = x.size / channels;
  scope.updateStatistic('mean', follow(runningMean, mean));
  scope.updateStatistic(
    'variance',
    follow(runningVariance, variance.mul(count / Math.max(1, count - 1))),
  );
  return y;
}

function gainAndBias(scope: Scope, x: tf.Tensor): tf.Tensor[] {
  const channels = x.shape.slice(-1);
  return [scope.parameter('gain', channels, () => 1), scope.parameter('bias', channels, () => 0)];
}

/**
 * gain · (x − mean) / deviation + bias, with statistics over the positions and one axis more.
 * The backward pass is written out: it needs two sums, where autodiff makes many passes over x.
 */
function standardise<T extends tf.Tensor>(scope: Scope, x: T, axis: number) {
  const positions = positionAxes(x);
  const axes = [...positions, axis].sort();
  const mean = x.mean(axes, true);
  const variance = x.sub(mean).square().mean(axes, true);
  const count = x.size / mean.size;
  const [gain, bias] = gainAndBias(scope, x);

  const backward = (dy: T, [x, gain, mean, inverseDeviation]: tf.Tensor[]) => {
    const centred = x.sub(mean);
    const plainSum = dy.sum(positions, true);
    const weightedSum = dy.mul(centred).sum(positions, true).mul(inverseDeviation);
    const scale = inverseDeviation.mul(gain);
    const pooled = (sum: tf.Tensor) => sum.mul(scale).sum(axis, true).div(count);
    const dx = dy
      .mul(scale)
      .sub(pooled(plainSum))
      .sub(centred.mul(pooled(weightedSum).mul(inverseDeviation)));
    return [dx, weightedSum.sum(0).reshape(gain.shape), plainSum.sum(0).reshape(gain.shape)];
  };
  const normalise = tf.customGrad<T>((...inputs) => {
    const inverseDeviation = variance.add(epsilon).rsqrt();
    const save = inputs[3];
    if (typeof save === 'function') save([x, gain, mean, inverseDeviation]);
    return { value: x.sub(mean).mul(inverseDeviation.mul(gain)).add<T>(bias), gradFunc: backward };
  });
  return { y: normalise(x, gain, bias), mean, variance };
}
