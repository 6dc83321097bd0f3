/** Cross-validation within the training data. It never sees a test example. */
import { groupsOf, type Random } from '@siglab/core';
import { type Fold, splitIntoFolds } from '@siglab/datasets';
import type { LossSettings } from './config.ts';
import type { Example } from './lesson.ts';
import { type Answer, bestOf, scoresOf } from './probabilities.ts';

type Member = Pick<Example, 'label' | 'group'>;

/**
 * Grouped as the outer folds are. A class that is down to one group is always learnt from, and
 * there are fewer folds if there are too few groups: none, if no class has two.
 */
export function innerFolds<Item extends Member>(
  examples: Item[],
  most: number,
  random: Random,
): Fold<Item>[] {
  const groupOf = new Map(examples.map((item, at) => [item, item.group ?? -1 - at]));
  const groupsIn = (items: Item[]) => new Set(items.map((item) => groupOf.get(item)));
  let open = examples;
  // Setting a group aside can leave another of its classes with one group.
  for (;;) {
    const lone = groupsOf(open, ({ label }) => label).filter((one) => groupsIn(one).size === 1);
    if (lone.length === 0) break;
    const kept = groupsIn(lone.flat());
    open = open.filter((item) => !kept.has(groupOf.get(item)));
  }
  if (open.length === 0) return [];
  const options = {
    folds: Math.min(most, groupsIn(open).size),
    classOf: ({ label }: Item) => label,
    groupOf: (item: Item) => groupOf.get(item) ?? 0,
    allowRareClasses: true,
  };
  return splitIntoFolds(open, options, random).map((fold) => {
    const heldOut = new Set(fold.test);
    return { ...fold, train: examples.filter((item) => !heldOut.has(item)) };
  });
}

/** The losses to choose among. */
export function candidatesOf(loss: LossSettings): LossSettings[] {
  if (loss.kind !== 'tuned') return [loss];
  return loss.betas.flatMap((beta) => loss.qs.map((q) => ({ ...loss, beta, q })));
}

/** The candidate with the best macro-F1 over all the folds, and its answers for them. */
export async function crossValidate(
  candidates: LossSettings[],
  folds: Fold<Example>[],
  answer: (loss: LossSettings, fold: Fold<Example>, at: number) => Promise<Answer[]>,
) {
  const heldOut: Answer[][] = [];
  for (const loss of candidates) {
    const answers = [];
    for (const [at, fold] of folds.entries()) answers.push(await answer(loss, fold, at));
    heldOut.push(answers.flat());
  }
  const scores = heldOut.map((answers) => scoresOf(answers).macroF1);
  const best = bestOf(scores);
  return { loss: candidates[best], heldOut: heldOut[best], scores };
}
