import { type Run, trialSpecSchema } from '@siglab/tracking';
import { z } from 'zod';
import type { Attempt } from '../runner.ts';
import { commandSchema } from '../shared-results.ts';
import { studies } from '../studies/index.ts';
import type { Study } from '../study.ts';

/** A trial that has no result yet. */
export interface Task extends Attempt {
  /** Runs that were there before, and whose results are not wanted. */
  readonly ignored: readonly string[];
  /** Its run is gone, and it will be started again. */
  deferred(): void;
  ended(run: Run): void;
}

/** Somewhere that tasks run. */
export interface Venue {
  /** How many trials it runs at once, as far as that is known. */
  readonly workers: number;
  /** Resolves when every task has ended. */
  run(tasks: readonly Task[]): Promise<void>;
  close(): void;
}

/** What another process needs to make an attempt. */
export const jobSchema = z.object({
  /** A built-in study's name, or the path of a user's frozen file. */
  study: z.string(),
  spec: trialSpecSchema,
  earlier: z.array(z.string()).readonly(),
  command: commandSchema.default({ id: '', fresh: false }),
});
export type Job = z.infer<typeof jobSchema>;

/** There is none for a study that exists only as an object in this process. */
export function jobOf({ plan, spec, earlier, command }: Attempt): Job | undefined {
  const study = referenceTo(plan.study);
  return study === undefined ? undefined : { study, spec, earlier, command };
}

function referenceTo(study: Study): string | undefined {
  return studies.includes(study) ? study.name : study.source?.frozen;
}
