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

const maxFolds = 100;

/** Splits the items so that each is tested exactly once. To nest, split a fold's `train` again. */
export function splitIntoFolds<Item>(
  items: readonly Item[],
  options: FoldOptions<Item>,
  random: Random,
): Fold<Item>[] {
  const { groups, classes } = gather(items, options);
  checkSizes(groups, classes, options);
  const hands = deal(random.shuffled(groups), options.folds);
  checkCoverage(hands, classes, options);
  return hands.map(({ indices, counts }) => ({
    train: items.filter((_, index) => !indices.has(index)),
    test: items.filter((_, index) => indices.has(index)),
    untested: classes.filter((kind) => !counts.has(kind)).map(({ name }) => name),
  }));
}

interface Class {
  name: string;
  items: number;
  groups: number;
}

/** A group's items, or a fold's. */
interface Lot {
  indices: Set<number>;
  counts: Map<Class, number>;
}

/** Both are sorted by name, so that the order in which a folder lists its files does not matter. */
function gather<Item>(items: readonly Item[], { classOf, groupOf }: FoldOptions<Item>) {
  const classes = new Map<string, Class>();
  const groups = new Map<string, Lot>();
  for (const [index, item] of items.entries()) {
    const [name, groupName] = [String(classOf?.(item) ?? ''), String(groupOf?.(item) ?? index)];
    const kind = classes.get(name) ?? { name, items: 0, groups: 0 };
    const group = groups.get(groupName) ?? emptyLot();
    kind.items++;
    if (!group.counts.has(kind)) kind.groups++;
    add(group, [index], [[kind, 1]]);
    classes.set(name, kind);
    groups.set(groupName, group);
  }
  return { groups: byName(groups), classes: byName(classes) };
}

/** Gives each group to the fold that has least of its classes, and of those the smallest. */
function deal(groups: Lot[], folds: number): Lot[] {
  const hands = Array.from({ length: folds }, emptyLot);
  for (const group of hardestFirst(groups, folds)) {
    const [{ hand }] = hands
      .map((hand) => ({ hand, crowding: crowdingOf(hand, group) }))
      .sort((a, b) => a.crowding - b.crowding || a.hand.indices.size - b.hand.indices.size);
    add(hand, group.indices, group.counts);
  }
  return hands;
}

/** Groups with a scarce class, then large ones, and then a class at a time. */
function hardestFirst(groups: Lot[], folds: number): Lot[] {
  return groups
    .map((group) => {
      const kinds = [...group.counts.keys()];
      const plenty = kinds.reduce((least, kind) => Math.min(least, kind.groups), 2 * folds);
      const [name] = kinds.map((kind) => kind.name).sort();
      return { group, plenty, size: group.indices.size, name };
    })
    .sort((a, b) => a.plenty - b.plenty || b.size - a.size || compareNames(a.name, b.name))
    .map(({ group }) => group);
}

/** How far the group would unbalance the fold's classes. Bringing one that it lacks counts more. */
function crowdingOf(hand: Lot, group: Lot): number {
  let crowding = 0;
  for (const [kind, count] of group.counts) {
    const held = hand.counts.get(kind);
    crowding += held === undefined ? -1 / kind.groups : (count * held) / kind.items ** 2;
  }
  return crowding;
}

function checkSizes<Item>(groups: Lot[], classes: Class[], options: FoldOptions<Item>): void {
  const { folds, groupOf, allowRareClasses } = options;
  const unit = groupOf ? 'group' : 'item';
  if (!Number.isInteger(folds) || folds < 2 || folds > maxFolds) {
    throw new BadInputError(
      `The number of folds must be a whole number from 2 to ${maxFolds}, not ${folds}.`,
    );
  }
  if (groups.length < folds) {
    throw new BadInputError(
      `${folds} folds need as many ${unit}s, and the data has ${groups.length}. ` +
        'Use fewer folds or more data.',
    );
  }
  const [{ name, groups: count }] = classes.toSorted((a, b) => a.groups - b.groups);
  if (count === 1) {
    throw new BadInputError(
      `Class "${name}" has only one ${unit}, so it cannot be both learnt and tested. ` +
        'Leave it out, or merge it with another.',
    );
  }
  if (count < folds && !allowRareClasses) {
    throw new BadInputError(
      `Class "${name}" has ${count} ${unit}s, too few to be tested in each of ${folds} folds. ` +
        `Use at most ${count} folds, or allow rare classes.`,
    );
  }
}

/** Groups that mix classes can leave a class out of a fold, however many groups it has. */
function checkCoverage<Item>(hands: Lot[], classes: Class[], options: FoldOptions<Item>): void {
  for (const kind of classes) {
    const tested = hands.filter(({ counts }) => counts.has(kind)).length;
    if (tested < (options.allowRareClasses ? 2 : hands.length)) {
      throw new BadInputError(
        `Class "${kind.name}" shares its groups with other classes, and falls in only ${tested} ` +
          `of ${hands.length} folds. Use another number of folds` +
          (tested > 1 ? ', or allow rare classes.' : ', or merge it with another class.'),
      );
    }
  }
}

function emptyLot(): Lot {
  return { indices: new Set(), counts: new Map() };
}

function add(lot: Lot, indices: Iterable<number>, counts: Iterable<[Class, number]>): void {
  for (const index of indices) lot.indices.add(index);
  for (const [kind, count] of counts) lot.counts.set(kind, (lot.counts.get(kind) ?? 0) + count);
}

function byName<Value>(named: Map<string, Value>): Value[] {
  return [...named].sort(([a], [b]) => compareNames(a, b)).map(([, value]) => value);
}

/** The same in every locale. */
function compareNames(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
