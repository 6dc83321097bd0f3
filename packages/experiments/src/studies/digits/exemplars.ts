import type { DigitImage } from '@siglab/datasets';
import { exemplarKnowledgeLoss, type Knowledge, type KnowledgeWeights } from '@siglab/losses';
import { closestPairSearch } from './closest-pair.ts';
import type { DigitsConfig } from './config.ts';

/** Data-driven knowledge: for each mixture, the exemplars that eq. 11 allows, if there are any. */
export function exemplarKnowledge(
  pools: DigitImage[][],
  settings: DigitsConfig['knowledge'],
): Knowledge {
  const closestPair = closestPairSearch(pools, settings.delta);
  return {
    sources: pools.length,
    represent({ shape, values }) {
      const { exemplars, unlikeness } = closestPair(values);
      if (unlikeness > settings.epsilon) return undefined;
      return exemplars.map((values) => ({ shape, values }));
    },
    loss: exemplarLoss(settings),
  };
}

export function exemplarLoss(weights: KnowledgeWeights): Knowledge['loss'] {
  return (estimates, exemplars) => exemplarKnowledgeLoss(estimates, exemplars, weights);
}
