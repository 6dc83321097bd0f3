import { setImmediate } from 'node:timers/promises';
import { placeOf, type Slot, type Split } from '@siglab/tracking';
import type { Plan } from '../plan.ts';
import type { FlatSettings } from '../settings.ts';

/** One config, to be run in each of its slots. */
export interface Job {
  plan: Plan;
  table?: string;
  row: string;
  series?: string;
  /** Only in a search. */
  point?: { name: string; settings: FlatSettings };
  slots: Slot[];
}

/** A trial's metrics, or undefined if it failed. */
export type Scores = Record<string, number> | undefined;

export type Perform = (job: Job) => Promise<Scores[]>;

/** A trial for an executor, and the slot that its run belongs in. */
export interface SlotRequest extends Pick<Job, 'plan' | 'row' | 'series' | 'point'> {
  seed: number;
  split?: Split;
  label: string;
  slot: Slot;
}

export type RunRound = (requests: SlotRequest[]) => Promise<Scores[]>;

/**
 * Gathers the jobs that all rows and searches are waiting on into one round. What is in a round
 * depends only on the scores of earlier rounds, never on which trial ended first.
 */
export function inRounds(runRound: RunRound): Perform {
  let next: { requests: SlotRequest[]; scores: Promise<Scores[]> } | undefined;
  const open = () => {
    const requests: SlotRequest[] = [];
    const scores = setImmediate().then(() => {
      next = undefined;
      return runRound(requests);
    });
    return { requests, scores };
  };
  return async ({ plan, table, row, series, point, slots }) => {
    const { requests, scores } = (next ??= open());
    const first = requests.length;
    for (const slot of slots) {
      const label = [table, point?.name, row, placeOf(slot)].filter(Boolean).join(', ');
      requests.push({ plan, row, series, point, seed: slot.seed, split: slot.split, label, slot });
    }
    return (await scores).slice(first, first + slots.length);
  };
}
