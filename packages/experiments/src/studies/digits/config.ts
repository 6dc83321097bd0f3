import { digitPixels, digitSources } from '@siglab/datasets';
import { uNetWidth } from '@siglab/models';
import { z } from 'zod';
import { memoryLimit, trainingSchema } from '../../training/index.ts';

const digit = z.int().min(0).max(9);
const weight = z.number().min(0).max(1000);
const share = z.number().min(0).max(1);
const mixtures = z.int().min(8).max(20_000);

const mostSearchedCopies = 9;

const uNetSchema = z.object({
  channels: z
    .array(z.int().min(1).max(256))
    .min(1)
    .max(4)
    .default([16, 32])
    .describe("of each level of the paper's U-Net, finest first"),
  extraBlocks: z.int().min(0).max(16).default(2).describe('more convolutions at its bottom'),
});

const gatedSchema = z.object({
  channels: z.int().min(2).max(256).multipleOf(2).default(32).describe('of the improved network'),
  blocks: z.int().min(1).max(16).default(3).describe('gated blocks in each of its three stages'),
});

const knowledgeSchema = z.object({
  weight: weight.default(1).describe('λ of eq. 17; 0 trains without knowledge'),
  likeness: weight.default(0.03).describe('a of eq. 16: be like the exemplar in direction'),
  overlap: weight.default(0.005).describe('b of eq. 16: be unlike the other branch'),
  shape: weight.default(0.7).describe('c of eq. 16: be near the exemplar, pixel by pixel'),
  epsilon: share.default(1).describe('ε of eq. 11: drop mixtures less like their exemplars'),
  delta: share.default(0).describe('δ of eq. 11: the least unlikeness within a pair of exemplars'),
  mixtures: mixtures.default(4096).describe("how many the paper's network learns from"),
});

const exemplarsSchema = z.object({
  copies: z.int().min(0).max(100).default(0).describe('distorted copies of each exemplar'),
  distortion: z.number().min(0).max(3).default(1).describe('how strong their distortion is'),
});

const nmfSchema = z.object({
  rank: z.int().min(1).max(500).default(30).describe("atoms in each digit's dictionary"),
  learningSteps: z.int().min(1).max(100_000).default(150).describe('updates of a dictionary'),
  fittingSteps: z.int().min(1).max(100_000).default(30).describe("updates of a mixture's fit"),
});

const settingsSchema = z
  .object({
    digits: z
      .tuple([digit, digit])
      .refine(([first, second]) => first !== second, 'The two digits must differ')
      .default([3, 8])
      .describe('the two digits that are overlaid'),
    data: z
      .enum(digitSources)
      .default('auto')
      .describe('auto is MNIST where it is present, and otherwise generated digits'),
    method: z
      .enum(['half', 'nmf', 'paper', 'improved'])
      .default('improved')
      .describe('how the digits are separated'),
    testMixtures: mixtures.default(2048).describe('how many the metrics are averaged over'),
    exemplars: exemplarsSchema.prefault({}),
    nmf: nmfSchema.prefault({}),
    uNet: uNetSchema.prefault({}),
    knowledge: knowledgeSchema.prefault({}),
    gated: gatedSchema.prefault({}),
    flattened: share
      .default(0.25)
      .describe('the share of training sums that stop at white, like a PNG'),
    training: trainingSchema.prefault({}),
  })
  .refine(({ method, exemplars }) => method !== 'paper' || exemplars.copies <= mostSearchedCopies, {
    path: ['exemplars', 'copies'],
    message: `The paper's method compares every pair of exemplars, and takes at most ${mostSearchedCopies} copies`,
  });
export type DigitsConfig = z.infer<typeof settingsSchema>;
export type DigitPair = DigitsConfig['digits'];

export const digitsSchema = settingsSchema.superRefine(
  memoryLimit(floatsInStep, 'gated.channels or uNet.channels'),
);

/** The backward pass needs some five maps of each block. Each level has a quarter of the pixels. */
function floatsInStep({ method, uNet, gated, training }: DigitsConfig): number {
  const channelsAtFullSize =
    method === 'paper'
      ? 3 * uNetWidth(uNet.channels)
      : gated.blocks * gated.channels * (2 / 4 + 1 / 16);
  return 5 * training.batch * digitPixels * channelsAtFullSize;
}

/** The pairs that the paper overlays. */
export const studiedPairs: DigitPair[] = [
  [1, 9],
  [3, 8],
  [4, 7],
];
