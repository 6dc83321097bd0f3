import { z } from 'zod';

/** All that decides a ship's features. A saved model carries a copy. */
export const shipFeatureSettings = z.strictObject({
  kind: z
    .enum(['demon', 'threeHalves', 'fused', 'logMel'])
    .default('fused')
    .describe("each mode's envelope spectrum, its 3/2-D spectrum, both, or a log-mel spectrum"),
  decomposition: z
    .enum(['vmd', 'emd', 'bands', 'none'])
    .default('vmd')
    .describe('what splits the band into modes; none gives classic DEMON'),
  modes: z.int().min(1).max(16).default(4).describe('how many modes or bands'),
  lowHz: z.number().positive().default(100).describe('the bottom of the band that is used'),
  highHz: z.number().positive().max(100_000).default(4000).describe('the top of that band'),
  segmentSeconds: z.number().min(1).max(60).default(4).describe('the audio behind one example'),
  maxModulationHz: z.number().min(5).max(500).default(64).describe('the top of the spectra'),
  bins: z.int().min(8).max(4096).default(256).describe('points along each spectrum'),
  alpha: z.number().positive().default(50).describe("VMD's penalty on bandwidth"),
  iterations: z.int().min(1).max(2000).default(40).describe("VMD's most iterations"),
});

export type ShipFeatureSettings = z.infer<typeof shipFeatureSettings>;

/** [bins, channels] for one segment. A fused feature has every envelope spectrum, then every 3/2-D. */
export function shipFeatureShape(settings: ShipFeatureSettings): [number, number] {
  const { kind, decomposition, bins } = settings;
  const modes = decomposition === 'none' ? 1 : settings.modes;
  return [bins, { demon: modes, threeHalves: modes, fused: 2 * modes, logMel: 1 }[kind]];
}
