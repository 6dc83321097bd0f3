import type { Split } from '@siglab/tracking';
import { type ExecutorOptions, withExecutor } from '../executors/executor.ts';
import type { FlatSettings } from '../settings.ts';
import type { CampaignPlan } from './campaign.ts';
import { type Estimate, estimateTime } from './estimate.ts';
import type { SlotRequest } from './rounds.ts';
import { scoresOf } from './run-campaign.ts';

export interface PreviewedTrial {
  label: string;
  seed: number;
  split?: Split;
  /** What a search sets. */
  settings?: FlatSettings;
  /** A `later` trial depends on scores that are not in yet, so only its budget is known. */
  state: 'done' | 'failed' | 'to do' | 'later';
}

export interface Preview {
  id: string;
  trials: PreviewedTrial[];
  /** Of the trials that are left. */
  estimate: Estimate;
}

/** Goes through the campaign's rounds without running or storing any of them. */
export function previewCampaign(plan: CampaignPlan, options: ExecutorOptions): Promise<Preview> {
  return withExecutor(options, async (executor) => {
    const trials: PreviewedTrial[] = [];
    const left: SlotRequest[] = [];
    await plan.proceed(async (round) => {
      const isGuesswork = left.some(({ point }) => point);
      const stored = isGuesswork ? [] : executor.stored(round);
      return round.map((request, at) => {
        const { label, seed, split, point, plan } = request;
        const run = stored[at];
        if (!run) left.push(request);
        const state = !run ? 'to do' : scoresOf(run) ? 'done' : 'failed';
        trials.push(
          isGuesswork
            ? {
                label: point ? label.replace(/point \d+/, 'a point') : label,
                seed,
                split,
                state: 'later',
              }
            : { label, seed, split, settings: point?.settings, state },
        );
        const ties = Object.keys(plan.study.metrics).map((metric) => [metric, 0] as const);
        return run ? scoresOf(run) : Object.fromEntries(ties);
      });
    });
    const estimate = await estimateTime(left, executor.workers, options);
    return { id: plan.campaign.id, trials, estimate };
  });
}
