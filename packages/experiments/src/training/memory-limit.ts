import { machineBytes } from '@siglab/compute';
import { BadInputError } from '@siglab/core';
import type { z } from 'zod';

const limitGigabytes = 64;

/** A refinement that refuses a step too large for any machine. `sizes` names its other settings. */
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

/** For what is made before the engine can check it, or long before. `sizes` names its settings. */
export function checkMemory(what: string, floats: number, sizes: string): void {
  if (4 * floats <= machineBytes()) return;
  const [needed, limit] = [4 * floats, machineBytes()].map((it) => (it / 2 ** 30).toFixed(1));
  throw new BadInputError(
    `${what} would need about ${needed} GiB of memory, and this machine has ${limit} GiB. Lower ${sizes}.`,
  );
}
