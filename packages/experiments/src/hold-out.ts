import { Random } from '@siglab/core';
import type { Split } from '@siglab/tracking';
import type { Plan } from './plan.ts';
import type { TrialContext } from './study.ts';

/** What a seed and a split give a trial. Every fold draws from streams of its own. */
export function drawsOf(
  _plan: Plan,
  seed: number,
  split?: Split,
): Pick<TrialContext, 'random' | 'items'> {
  const root = Random.fromSeed(seed);
  return {
    random: split ? root.stream('fold', split.outer?.index ?? -1, split.inner?.index ?? -1) : root,
    items: { training: [], scored: [] },
  };
}
