import { BadInputError, distinct } from '@siglab/core';
import type { Fold, Split } from '@siglab/tracking';
import { declaredIn, divide, firstFifth } from '../hold-out.ts';
import type { Plan } from '../plan.ts';
import type { Brief } from './rows.ts';

/** How a table divides its data. */
export interface FoldsDesign {
  /** What the table's rows are scored on. Undefined is the study's own test data. */
  tests: (Split | undefined)[];
  /** What a search is scored on, within the training data of one of the tests. */
  validations(test: Split | undefined): Split[];
  notes: string[];
}

const foldOptions = ['stratified', 'grouped', 'allowRareClasses'];

/** Divides every row's data now, so that folds which cannot be made cost no training. */
export function designFolds({ kind, study, spec }: Brief, plans: Plan[]): FoldsDesign {
  const outerCount = kind === 'sweep' ? undefined : (spec.folds ?? (kind === 'cv' ? 5 : undefined));
  const innerCount = kind === 'sweep' ? spec.folds : (spec.innerFolds ?? (outerCount && 3));
  if (outerCount || spec.over) plans.forEach(refuseIndivisible);
  const idle = foldOptions.find((option) => option in spec);
  if (idle && !outerCount && !spec.over) {
    throw new BadInputError(`"${idle}" is a rule for folds. Add --folds, or leave it out.`);
  }
  const itemLists = distinct(plans.map(({ data }) => data)).map(
    (data) => study.items?.(data) ?? [],
  );
  const declared = declaredIn(itemLists.flat());
  const rule = (name: keyof typeof declared, needs: string) => {
    if (!spec[name] || declared[name] || study.generated)
      return declared[name] && spec[name] !== false;
    throw new BadInputError(
      `Folds cannot be ${name}: the items of ${study.name} have no ${needs}. Leave that option out.`,
    );
  };
  const rules = { stratified: rule('stratified', 'label'), grouped: rule('grouped', 'group') };
  const tests = outerCount
    ? foldsOf(outerCount).map((outer) => ({ outer, ...rules }))
    : [undefined];
  const inners = innerCount && innerCount > 1 ? foldsOf(innerCount) : [firstFifth];
  const validations = (test?: Split) =>
    spec.over ? inners.map((inner) => ({ ...test, inner, ...rules })) : [];

  const splits = tests.flatMap((test) => [test, ...validations(test)]);
  const untested = itemLists.flatMap((items) =>
    splits.flatMap((split) => divide(items, split, spec.allowRareClasses ?? false).untested),
  );
  const notes = [
    ...distinct(untested).map((label) => `Class "${label}" is too rare to be in every fold.`),
    ...(declared.grouped && !rules.grouped
      ? ['Groups are ignored, which flatters the scores.']
      : []),
  ];
  return { tests, validations, notes };
}

function refuseIndivisible({ study, config, data }: Plan): void {
  if (study.hasFixedData?.(config)) {
    throw new BadInputError(
      `${study.name} cannot be swept or cross-validated on ${data.name}: every fold would be the ` +
        'test data itself. Use another table, or compare settings with `siglab ablate`.',
    );
  }
  if (study.generated || study.items) return;
  throw new BadInputError(
    `${study.name} does not say how to hold data out, so it cannot be swept or cross-validated. ` +
      'Give the study `items(data)` or, if it draws all its data from `context.random`, ' +
      '`generated: true`. docs/experiments.md shows both.',
  );
}

function foldsOf(count: number): Fold[] {
  return Array.from({ length: count }, (_, index) => ({ index, count }));
}
