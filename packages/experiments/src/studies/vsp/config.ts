import { layeredVspSchema } from '@siglab/datasets';
import { continuationDefaults, fkDefaults, medianDefaults } from '@siglab/dsp';
import { slopePenalties } from '@siglab/losses';
import { z } from 'zod';
import { guidedSchema } from '../../knowledge/index.ts';

const whole = (least: number, most: number, usual: number) =>
  z.int().min(least).max(most).default(usual);

const continuationSchema = z.object({
  sweeps: whole(0, 100, continuationDefaults.sweeps).describe('each refits the whole well'),
  frequencies: whole(16, 1024, continuationDefaults.frequencies).describe('the most to learn from'),
});

const fkSchema = z.object({
  extension: whole(0, 1000, fkDefaults.extension).describe('tapered traces past each end'),
  edgeTraces: whole(1, 100, fkDefaults.edgeTraces).describe('how many are averaged to make them'),
  fan: z.number().min(1).max(100).default(fkDefaults.fan).describe('widens the range of slopes'),
});

const medianSchema = z.object({
  downReach: whole(1, 100, medianDefaults.downReach).describe('traces each side, going down'),
  upReach: whole(0, 100, medianDefaults.upReach).describe('and going up, in what is left'),
});

export const vspSchema = z.object({
  data: z
    .enum(['layered', 'finite-difference'])
    .default('layered')
    .describe("a random exact model for each seed, or the paper's four layers"),
  method: z
    .enum(['network', 'f-k', 'median', 'improved'])
    .default('improved')
    .describe('how the fields are separated'),
  layered: layeredVspSchema.prefault({}),
  penalty: z.enum(slopePenalties).default('sum').describe('product is eq. 14 as printed'),
  decimation: whole(1, 16, 1).describe('the network sees the traces this much more coarsely'),
  guided: guidedSchema.prefault({}),
  fk: fkSchema.prefault({}),
  median: medianSchema.prefault({}),
  continuation: continuationSchema.prefault({}),
});
export type VspConfig = z.infer<typeof vspSchema>;
