import { z } from 'zod';
import type { TrainingSettings } from './settings.ts';

/** How far training has come, at the end of an epoch. */
export const standingSchema = z.object({
  steps: z.int().min(0),
  /** Null before the first epoch. */
  bestScore: z.number().nullable(),
  epochsSinceBest: z.int().min(0),
  /** How often two epochs in a row have brought no improvement. */
  plateaus: z.int().min(0),
});
export type Standing = z.infer<typeof standingSchema>;

export const unstarted: Standing = { steps: 0, bestScore: null, epochsSinceBest: 0, plateaus: 0 };

export function afterEpoch(before: Standing, steps: number, score: number): Standing {
  if (before.bestScore === null || score > before.bestScore) {
    return { ...before, steps, bestScore: score, epochsSinceBest: 0 };
  }
  const epochsSinceBest = before.epochsSinceBest + 1;
  const plateaus = before.plateaus + (epochsSinceBest % 2 === 0 ? 1 : 0);
  return { ...before, steps, epochsSinceBest, plateaus };
}

/** The rate of a step, counted from 0. */
export function learningRateAt(
  step: number,
  settings: TrainingSettings,
  standing: Standing,
): number {
  const { learningRate: peak, steps } = settings;
  switch (settings.schedule) {
    case 'constant':
      return peak;
    case 'halving':
      return peak / 2 ** standing.plateaus;
    case 'cosine': {
      const rising = Math.round(settings.warmUp * steps);
      if (step < rising) return (peak * (step + 1)) / rising;
      return (peak * (1 + Math.cos((Math.PI * (step - rising)) / (steps - rising)))) / 2;
    }
  }
}
