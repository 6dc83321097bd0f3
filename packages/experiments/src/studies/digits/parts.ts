import { exemplarKnowledgeLoss, logMseLoss, reconstructionLoss } from '@siglab/losses';
import { tf } from '@siglab/nn';
import type { DigitsConfig } from './config.ts';
import { type Separator, separatorOf } from './separator.ts';

/** What a row in a user's file may replace. */
export interface DigitsParts {
  network: Separator;
  /** Each example's. The targets are the true sources or, in the paper's method, exemplars. */
  loss(estimates: tf.Tensor[], targets: tf.Tensor[], mixtures: tf.Tensor): tf.Tensor;
}

export function digitsParts(config: DigitsConfig): DigitsParts {
  const loss = config.method === 'paper' ? withKnowledge(config.knowledge) : supervised;
  return { network: separatorOf(config), loss };
}

function supervised(estimates: tf.Tensor[], sources: tf.Tensor[]): tf.Tensor {
  return tf.addN(estimates.map((estimate, digit) => logMseLoss(estimate, sources[digit]))).div(2);
}

/** Eq. 17. */
function withKnowledge(knowledge: DigitsConfig['knowledge']): DigitsParts['loss'] {
  return (estimates, exemplars, mixtures) => {
    const reconstruction = reconstructionLoss(estimates, mixtures);
    if (knowledge.weight === 0) return reconstruction;
    const guidance = exemplarKnowledgeLoss(estimates, exemplars, knowledge);
    return reconstruction.add(guidance.mul(knowledge.weight));
  };
}
