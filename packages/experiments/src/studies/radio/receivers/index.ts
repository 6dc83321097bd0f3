import { z } from 'zod';
import type { TrialContext } from '../../../study.ts';
import type { RadioConfig } from '../config.ts';
import { type Separator, unseparated } from '../separator.ts';

/** The values of `method` that do not learn. */
export const receiverNames = ['mixture'] as const;

/** Their settings, which the study nests as `receiver`. */
export const receiverSchema = z.object({});

export const receivers: Record<
  (typeof receiverNames)[number],
  (config: RadioConfig, context: TrialContext) => Separator
> = {
  mixture: () => unseparated,
};
