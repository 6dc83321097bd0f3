import { BadInputError } from '@siglab/core';
import { type Campaign, CampaignStore, type Run } from '@siglab/tracking';
import { type ExecutorOptions, withExecutor } from '../executors/executor.ts';
import type { CampaignPlan } from './campaign.ts';
import type { Scores } from './rounds.ts';

export interface RunOptions extends ExecutorOptions {
  /** Pauses the campaign after this long. Running it again carries on. */
  timeLimitSeconds?: number;
}

/** The record grows with the campaign, so it is not written anew for each of many short trials. */
const millisecondsBetweenSaves = 1000;
/** About the longest that a timer can wait. */
const mostDays = 24;

/**
 * Runs what the store lacks, and keeps the campaign's record up to date. There is no state to
 * resume from: the rounds are asked for again, and stored runs answer them as they did before.
 */
export async function runCampaign(plan: CampaignPlan, options: RunOptions): Promise<Campaign> {
  const { campaign } = plan;
  const campaigns = new CampaignStore(options.store?.home);
  const earlier = campaigns.find(campaign.id);
  if (earlier) [campaign.startedAt, campaign.resumedAt] = [earlier.startedAt, campaign.startedAt];
  const timeLimit = timeLimitOf(options);
  const saving = new AbortController();
  const signal = AbortSignal.any([saving.signal, timeLimit, options.signal].filter((one) => !!one));
  let nextSave: NodeJS.Timeout | undefined;
  const saveSoon = () => {
    nextSave ??= setTimeout(() => {
      nextSave = undefined;
      // It would mark as running what Ctrl-C has just paused.
      if (options.signal?.aborted) return;
      try {
        campaigns.save(campaign);
      } catch (error) {
        saving.abort(error);
      }
    }, millisecondsBetweenSaves);
  };

  // At once, as the process may exit right after Ctrl-C.
  const pause = () => campaigns.save({ ...campaign, status: 'paused' });
  options.signal?.addEventListener('abort', pause);

  try {
    await withExecutor({ ...options, signal }, (executor) => {
      campaigns.save(campaign);
      return plan.proceed(async (round) => {
        const requests = round.map((request) => ({ ...request, campaign: campaign.id }));
        const onRun = (index: number, runId?: string) => {
          round[index].slot.runId = runId;
          saveSoon();
        };
        return (await executor.run(requests, { onRun })).map(scoresOf);
      });
    });
    campaign.status = 'finished';
  } catch (error) {
    if (!timeLimit?.aborted || signal.reason !== timeLimit.reason) throw error;
    campaign.status = 'paused';
  } finally {
    clearTimeout(nextSave);
    options.signal?.removeEventListener('abort', pause);
  }
  campaigns.save(campaign);
  return campaign;
}

export function scoresOf({ outcome }: Run): Scores {
  return outcome?.status === 'finished' ? outcome.metrics : undefined;
}

function timeLimitOf({ timeLimitSeconds: seconds }: RunOptions): AbortSignal | undefined {
  if (seconds === undefined) return undefined;
  if (seconds > 0 && seconds <= mostDays * 86_400)
    return AbortSignal.timeout(Math.ceil(seconds * 1000));
  throw new BadInputError(
    `The time limit must be above 0 and at most ${mostDays} days, not ${seconds} s.`,
  );
}
