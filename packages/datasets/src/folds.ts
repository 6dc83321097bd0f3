import { BadInputError, type Random } from '@siglab/core';

export interface FoldOptions<Item> {
  folds: number;
  /** Stratifies: each class is shared among the folds as evenly as its groups allow. */
  classOf?(item: Item): string | number;
  /** The items of a group, such as one vessel's recordings, are held out together. */
  groupOf?(item: Item): string | number;
  /**
   * Accepts a class with fewer groups than folds. It is then in every training set, and the folds
   * that cannot test it list it as `untested`.
   */
  allowRareClasses?: boolean;
}

/** Both sides keep the items' order. */
export interface Fold<Item> {
  train: Item[];
  test: Item[];
  /** The classes that `test` lacks. */
  untested: string[];
}

export interface NestedFold<Item> extends Fold<Item> {
  /** Folds of `train` alone, for choosing settings. */
  inner: Fold<Item>[];
}

/** How many items of each class there are. */
type Tally = Map<string, number>;

/** Splits the items so that each is tested exactly once. */
export function splitIntoFolds<Item>(
  items: readonly Item[],
  options: FoldOptions<Item>,
  random: Random,
): Fold<Item>[] {
  const { folds, classOf = () => '', groupOf } = options;
  const groupNames = items.map((item, index) => String(groupOf ? groupOf(item) : index));
  const groups = new Map<string, Tally>();
  for (const [index, name] of groupNames.entries()) {
    groups.set(name, add(groups.get(name) ?? new Map(), String(classOf(items[index])), 1));
  }
  const groupsByClass: Tally = new Map();
  for (const group of groups.values()) for (const name of group.keys()) add(groupsByClass, name, 1);
  checkSizes(groups.size, groupsByClass, options);

  // Sorted first, so that the order in which a folder lists its files does not matter.
  const shuffled = random.shuffled([...groups].sort(([a], [b]) => (a < b ? -1 : 1)));
  const { foldOf, tallies } = deal(shuffled, groupsByClass, folds);
  const heldOutIn = groupNames.map((name) => foldOf.get(name));
  return tallies.map((tally, fold) => ({
    train: items.filter((_, index) => heldOutIn[index] !== fold),
    test: items.filter((_, index) => heldOutIn[index] === fold),
    untested: [...groupsByClass.keys()].filter((name) => !tally.has(name)).sort(),
  }));
}

/** The outer folds are those of `splitIntoFolds`. */
export function splitIntoNestedFolds<Item>(
  items: readonly Item[],
  { innerFolds, ...options }: FoldOptions<Item> & { innerFolds: number },
  random: Random,
): NestedFold<Item>[] {
  const inner = { ...options, folds: innerFolds };
  return splitIntoFolds(items, options, random).map((outer, fold) => {
    try {
      return { ...outer, inner: splitIntoFolds(outer.train, inner, random.stream('inner', fold)) };
    } catch (cause) {
      if (!(cause instanceof BadInputError)) throw cause;
      throw new BadInputError(`Inner folds split an outer training set. ${cause.message}`, {
        cause,
      });
    }
  });
}

function checkSizes<Item>(groups: number, groupsByClass: Tally, options: FoldOptions<Item>): void {
  const { folds, groupOf, allowRareClasses } = options;
  const unit = groupOf ? 'group' : 'item';
  if (!Number.isInteger(folds) || folds < 2) {
    throw new BadInputError(`The number of folds must be a whole number from 2, not ${folds}.`);
  }
  if (groups < folds) {
    throw new BadInputError(
      `${folds} folds need as many ${unit}s, and the data has ${groups}. Use fewer folds or more data.`,
    );
  }
  const [[rarest, count]] = [...groupsByClass].sort(([, a], [, b]) => a - b);
  if (count === 1) {
    throw new BadInputError(
      `Class "${rarest}" has only one ${unit}, so it cannot be both learnt and tested. ` +
        'Leave it out, or merge it with another.',
    );
  }
  if (count < folds && !allowRareClasses) {
    throw new BadInputError(
      `Class "${rarest}" has ${count} ${unit}s, too few to be tested in each of ${folds} folds. ` +
        `Use at most ${count} folds, or allow rare classes.`,
    );
  }
}

/** Gives each group, rarest class first and then largest first, to the fold that needs it most. */
function deal(groups: [string, Tally][], groupsByClass: Tally, folds: number) {
  const itemsByClass: Tally = new Map();
  for (const [, group] of groups) for (const [name, count] of group) add(itemsByClass, name, count);
  const queue = groups
    .map(([name, group]) => ({
      name,
      classes: [...group].sort(([a], [b]) => (a < b ? -1 : 1)),
      size: sum([...group.values()]),
    }))
    .sort((a, b) => b.size - a.size);
  void groupsByClass;
  const tallies = Array.from({ length: folds }, (): Tally => new Map());
  const sizes = tallies.map(() => 0);
  const foldOf = new Map<string, number>();
  for (const { name, classes, size } of queue) {
    const crowding = tallies.map((tally) =>
      sum(
        classes.map(
          ([c, count]) => (count * (tally.get(c) ?? 0)) / (itemsByClass.get(c) ?? 1) ** 2,
        ),
      ),
    );
    const [fold] = [...tallies.keys()].sort(
      (a, b) => crowding[a] - crowding[b] || sizes[a] - sizes[b],
    );
    for (const [c, count] of classes) add(tallies[fold], c, count);
    sizes[fold] += size;
    foldOf.set(name, fold);
  }
  return { foldOf, tallies };
}

function add(tally: Tally, name: string, count: number): Tally {
  return tally.set(name, (tally.get(name) ?? 0) + count);
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
