import { BadInputError, Random } from '@siglab/core';
import { splitIntoFolds } from '@siglab/datasets';
import type { Fold, Split } from '@siglab/tracking';
import type { Plan } from './plan.ts';
import type { Item, ItemSplit, TrialContext } from './study.ts';

/** What is held out where no folds were asked for. */
export const firstFifth: Fold = { index: 0, count: 5 };

/** What a seed and a split give a trial. Every fold draws from streams of its own. */
export function drawsOf(
  { study, data }: Plan,
  seed: number,
  split?: Split,
): Pick<TrialContext, 'random' | 'items'> {
  const root = Random.fromSeed(seed);
  const { training, scored } = divide(study.items?.(data) ?? [], split);
  return {
    random: split ? root.stream('fold', split.outer?.index ?? -1, split.inner?.index ?? -1) : root,
    items: { training, scored },
  };
}

interface Division extends ItemSplit {
  /** The labels that no scored item has. */
  untested: string[];
}

/**
 * No trial's seed enters, so an item that one run is tested on can never have helped to tune
 * another. Items that are marked as the test set are in no fold.
 */
export function divide(items: Item[], split?: Split, allowRareClasses = true): Division {
  if (items.length === 0) return { training: [], scored: [], untested: [] };
  const rules = split && { ...split, allowRareClasses };
  const outer = rules?.outer ? holdOut(items, unmarked(items), rules.outer, rules) : ownTest(items);
  return rules?.inner ? holdOut(items, outer.training, rules.inner, rules) : outer;
}

function unmarked(items: Item[]): number[] {
  return [...items.keys()].filter((at) => !items[at].test);
}

function ownTest(items: Item[]): Division {
  const places = [...items.keys()];
  const scored = places.filter((at) => items[at].test);
  if (scored.length === 0) {
    return holdOut(items, places, firstFifth, { ...declaredIn(items), allowRareClasses: true });
  }
  const testGroups = new Set(scored.map((at) => items[at].group));
  const shared = items.find(
    ({ test, group }) => !test && group !== undefined && testGroups.has(group),
  );
  if (!shared) return { training: unmarked(items), scored, untested: [] };
  throw new BadInputError(
    `Group "${shared.group}" is partly in the test set. Mark all of its items as test, or none.`,
  );
}

/** The ways of dividing that the items allow. */
export function declaredIn(items: Item[]): Pick<Split, 'stratified' | 'grouped'> {
  return {
    stratified: items.some(({ label }) => label !== undefined),
    grouped: items.some(({ group }) => group !== undefined),
  };
}

function holdOut(
  items: Item[],
  places: number[],
  { index, count }: Fold,
  rules: Pick<Split, 'stratified' | 'grouped'> & { allowRareClasses: boolean },
): Division {
  const options = {
    folds: count,
    classOf: rules.stratified ? (at: number) => items[at].label ?? '' : undefined,
    // An item with no group stands alone.
    groupOf: rules.grouped ? (at: number) => String(items[at].group ?? `\0${at}`) : undefined,
    allowRareClasses: rules.allowRareClasses,
  };
  const random = Random.fromSeed(0).stream('folds');
  const { train, test, untested } = splitIntoFolds(places, options, random)[index];
  return { training: train, scored: test, untested };
}
