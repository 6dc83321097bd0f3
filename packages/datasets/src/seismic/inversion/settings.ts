import { z } from 'zod';

const speed = z.number().min(100).max(20_000).nullable().default(null);
const weight = z.number().min(0).max(1e4);
const length = z.number().min(0).max(100);

export const inversionSchema = z
  .strictObject({
    optimiser: z.enum(['lbfgs', 'adam']).default('lbfgs').describe('bounded L-BFGS, or Adam'),
    stepSize: z
      .number()
      .positive()
      .max(0.5)
      .default(0.02)
      .describe("as a share of the velocity: Adam's learning rate, and L-BFGS's first try"),
    iterations: z.int().min(1).max(100_000).default(20).describe('the most in each band'),
    bands: z
      .int()
      .min(0)
      .max(100)
      .default(10)
      .describe('low-pass bands; 0 fits the records as they are'),
    lowestHz: z
      .number()
      .positive()
      .nullable()
      .default(null)
      .describe("the first band's cutoff; by default the lowest that the records' noise allows"),
    highestHz: z
      .number()
      .positive()
      .nullable()
      .default(null)
      .describe("the last band's cutoff; by default 1.5 times the wavelet's peak frequency"),
    balance: z
      .boolean()
      .default(true)
      .describe('give weak and late arrivals their share of the misfit'),
    precondition: z.boolean().default(true).describe('undo uneven illumination'),
    smoothAlong: length
      .default(0.2)
      .describe('updates are smooth along layers, over this many P wavelengths'),
    smoothAcross: length.default(0.02).describe('the same in depth'),
    coupling: z
      .number()
      .min(0)
      .max(1)
      .default(0.9)
      .describe("how closely Vs follows Vp, on the starting model's trend; 0 frees it"),
    totalVariation: weight.default(10).describe('the weight of the penalty on roughness'),
    damping: weight.default(3).describe('the weight of the penalty on leaving the starting model'),
    estimateSource: z.boolean().default(false).describe("fit each shot's wavelet to its records"),
    lowestVp: speed.describe("in m/s; by default 0.6 of the starting model's lowest"),
    highestVp: speed.describe("in m/s; by default 1.3 times the starting model's highest"),
  })
  .refine(({ lowestHz, highestHz }) => (lowestHz ?? 0) <= (highestHz ?? Infinity), {
    path: ['lowestHz'],
    message: 'It must not be above highestHz',
  })
  .refine(({ lowestVp, highestVp }) => (lowestVp ?? 0) < (highestVp ?? Infinity), {
    path: ['lowestVp'],
    message: 'It must be below highestVp',
  });
export type InversionSettings = z.infer<typeof inversionSchema>;
