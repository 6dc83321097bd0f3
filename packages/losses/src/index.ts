export { exemplarKnowledgeLoss, type KnowledgeWeights, reconstructionLoss } from './knowledge.ts';
export { psnrDb, ssim } from './metrics/images.ts';
export { fitToMixture, inOrderOf, siSnrDb } from './metrics/signals.ts';
export type { PairwiseLoss } from './per-example.ts';
export { permutationInvariant } from './permutation-invariant.ts';
export { logMseLoss } from './pointwise.ts';
export { complexSiSnrLoss, splitSiSnrLoss } from './si-snr.ts';
