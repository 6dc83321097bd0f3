import type { z } from 'zod';

const limitGigabytes = 64;

/** A refinement that refuses a step too large to hold. `sizes` names the settings that make it. */
export function memoryLimit<Config>(floatsInStep: (config: Config) => number, sizes: string) {
  return (config: Config, context: z.RefinementCtx) => {
    const gigabytes = Math.ceil((4 * floatsInStep(config)) / 1e9);
    if (gigabytes <= limitGigabytes) return;
    context.addIssue({
      code: 'custom',
      path: ['training', 'batch'],
      message: `A step would hold about ${gigabytes} GB of features (limit ${limitGigabytes} GB). Lower training.batch, ${sizes}.`,
    });
  };
}
