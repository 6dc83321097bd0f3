import { type DigitImage, digitSide, entriesOf } from '@siglab/datasets';
import { psnrDb, ssim } from '@siglab/losses';
import type { Images } from './overlays.ts';

type Measure = (estimate: DigitImage, truth: DigitImage) => number;

function meanOf(measure: Measure, estimates: Images[], sources: Images[]): number {
  const truths = sources.flatMap(entriesOf);
  const scores = estimates
    .flatMap(entriesOf)
    .map(({ values }, at) => measure(values, truths[at].values));
  return scores.reduce((sum, score) => sum + score) / scores.length;
}

/** Over both digits of every mixture. */
export function meanPsnrDb(estimates: Images[], sources: Images[]): number {
  return meanOf(psnrDb, estimates, sources);
}

export function meanSsim(estimates: Images[], sources: Images[]): number {
  return meanOf((estimate, truth) => ssim(estimate, truth, digitSide), estimates, sources);
}

/** For branches that were never told which digit is theirs: one order for the whole set. */
export function inBetterOrder(estimates: Images[], sources: Images[]): Images[] {
  const swapped = estimates.toReversed();
  return meanPsnrDb(swapped, sources) > meanPsnrDb(estimates, sources) ? swapped : estimates;
}
