import { guidedLoss, logMseLoss } from '@siglab/losses';
import { tf } from '@siglab/nn';
import type { DigitsConfig } from './config.ts';
import { exemplarLoss } from './exemplars.ts';
import { type Separator, separatorOf } from './separator.ts';

/** What a row in a user's file may replace. */
export interface DigitsParts {
  network: Separator;
  /** Each example's. The targets are the true sources or, in the paper's method, exemplars. */
  loss(estimates: tf.Tensor[], targets: tf.Tensor[], mixtures: tf.Tensor): tf.Tensor;
}

export function digitsParts(config: DigitsConfig): DigitsParts {
  const { method, knowledge } = config;
  const loss =
    method === 'paper' ? guidedLoss(exemplarLoss(knowledge), knowledge.weight) : supervised;
  return { network: separatorOf(config), loss };
}

function supervised(estimates: tf.Tensor[], sources: tf.Tensor[]): tf.Tensor {
  return tf.addN(estimates.map((estimate, digit) => logMseLoss(estimate, sources[digit]))).div(2);
}
