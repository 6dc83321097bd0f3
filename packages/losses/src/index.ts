export { type Balance, balancedFocalLoss, classBalancedWeights } from './balanced-focal.ts';
export { classScores, confusionMatrix } from './metrics/classes.ts';
export {
  exemplarKnowledgeLoss,
  type GuidedLoss,
  guidedLoss,
  type Knowledge,
  type KnowledgeWeights,
  modelledKnowledge,
  reconstructionLoss,
} from './knowledge.ts';
export { type SlopePenalty, slopeKnowledge, slopePenalties } from './knowledge-of-slopes.ts';
export { psnrDb, ssim } from './metrics/images.ts';
export { fitToMixture, inOrderOf, siSnrDb, snrDb } from './metrics/signals.ts';
export type { PairwiseLoss } from './per-example.ts';
export { permutationInvariant } from './permutation-invariant.ts';
export { logMseLoss } from './pointwise.ts';
export { complexSiSnrLoss, splitSiSnrLoss } from './si-snr.ts';
