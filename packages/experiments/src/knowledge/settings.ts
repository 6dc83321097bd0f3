import { uNetWidth } from '@siglab/models';
import { z } from 'zod';
import { checkMemory, trainingSchema } from '../training/index.ts';

const side = z.int().min(4).max(100_000);

/** A study nests these in its config. */
export const guidedSchema = z.strictObject({
  weight: z.number().min(0).max(1e9).default(1).describe('λ of eq. 17; 0 trains without knowledge'),
  channels: z
    .array(z.int().min(1).max(512))
    .min(1)
    .max(6)
    .default([16, 32])
    .describe('of each level of the U-Net, finest first'),
  patch: z
    .tuple([side, side])
    .default([512, 512])
    .describe('the height and width of the random windows that it learns from, at most'),
  training: trainingSchema
    .extend({
      batch: trainingSchema.shape.batch.unwrap().default(1).describe('windows in one step'),
      learningRate: trainingSchema.shape.learningRate
        .unwrap()
        .default(0.01)
        .describe("the schedule's peak"),
    })
    .prefault({}),
});
export type GuidedSettings = z.infer<typeof guidedSchema>;

/** Training keeps some three maps of the encoder and of each branch, and separating three in all. */
export function checkGuidedMemory(
  [height, width]: readonly number[],
  sources: number,
  { channels, patch, training }: GuidedSettings,
): void {
  const floatsPerPixel = 3 * uNetWidth(channels);
  const window = Math.min(patch[0], height) * Math.min(patch[1], width);
  checkMemory(
    `A step on ${training.batch} × ${window} samples`,
    (1 + sources) * floatsPerPixel * training.batch * window,
    "the network's training.batch, patch or channels",
  );
  checkMemory(
    `Separating ${height} × ${width} samples`,
    floatsPerPixel * height * width,
    "their number, or the network's channels",
  );
}
