import { type PairedDifference, pairedDifference } from './difference.ts';
import { type Score, significanceLevel } from './estimate.ts';
import { holm } from './holm.ts';

/** Which way a metric improves. */
export type Direction = 'higher' | 'lower';

export type Verdict = 'supported' | 'not supported' | 'inconclusive';

/** The claim that the method beats the baseline on one metric. */
export interface Contest {
  method: readonly Score[];
  baseline: readonly Score[];
  better: Direction;
  /** The smallest gain that would matter, in the metric's unit. */
  leastEffect?: number;
}

/** The effect is the method less the baseline, whichever way the metric improves. */
export interface Judgement extends PairedDifference {
  /** By Holm's method, over all the contests that were judged together. */
  correctedP: number;
  verdict: Verdict;
  /** A clause to follow the verdict: "inconclusive: …". */
  reason: string;
}

/** Judges a family of contests, such as those of one table. Where nothing is random, one pair is exact. */
export function judge(
  contests: readonly Contest[],
  { deterministic }: { deterministic?: boolean } = {},
): Judgement[] {
  const differences = contests.map(({ method, baseline }) => pairedDifference(method, baseline));
  const corrected = holm(differences.map(({ p }) => p));
  return differences.map((difference, index) => {
    const isExact =
      deterministic && difference.n === 1 && difference.failed.every((count) => !count);
    const [verdict, reason] = isExact
      ? decideExactly(contests[index], difference)
      : decide(contests[index], difference, corrected[index]);
    return { ...difference, correctedP: corrected[index], verdict, reason };
  });
}

function decideExactly(
  { better, leastEffect = 0 }: Contest,
  { effect }: PairedDifference,
): [Verdict, string] {
  const gain = better === 'higher' ? effect : -effect;
  const exactly = 'in this one case, where nothing is random';
  if (gain <= 0) return ['not supported', `no better ${exactly}`];
  if (gain < leastEffect) return ['not supported', `better by less than ${leastEffect} ${exactly}`];
  return ['supported', `better ${exactly}`];
}

function decide(
  { better, leastEffect = 0 }: Contest,
  { test, effect, low, high, p, failed }: PairedDifference,
  correctedP: number,
): [Verdict, string] {
  const [gain, greatestGain] = better === 'higher' ? [effect, high] : [-effect, -low];
  const isSignificant = correctedP < significanceLevel;
  // The runs that survive flatter a side that sometimes fails, so it cannot win on them.
  const unlessFailed = (side: 0 | 1, outcome: [Verdict, string]): [Verdict, string] =>
    failed[side] === 0
      ? outcome
      : ['inconclusive', `${failed[side]} of the ${['method', 'baseline'][side]}'s runs failed`];

  if (test === 'none') {
    return unlessFailed(
      0,
      unlessFailed(1, ['inconclusive', 'a test needs two seeds or three folds']),
    );
  }
  if (isSignificant && gain < 0) return unlessFailed(1, ['not supported', 'significantly worse']);
  if (test === 'sign' && gain === 0) return unlessFailed(1, ['not supported', 'every pair ties']);
  if (test === 'sign' && !isSignificant) {
    return ['inconclusive', 'every pair differs equally, and so few could do that by chance'];
  }
  if (leastEffect > 0 && greatestGain < leastEffect) {
    return unlessFailed(1, ['not supported', `any gain is less than ${leastEffect}`]);
  }
  if (isSignificant && gain < leastEffect) {
    return ['inconclusive', `significantly better, but perhaps by less than ${leastEffect}`];
  }
  if (isSignificant) return unlessFailed(0, ['supported', 'significantly better']);
  return p < significanceLevel
    ? ['inconclusive', 'not significant once the other comparisons are allowed for']
    : ['inconclusive', 'the difference is within the noise'];
}
