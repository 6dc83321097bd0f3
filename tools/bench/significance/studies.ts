import type { Random } from '@siglab/core';
import { splitIntoFolds } from '@siglab/datasets';
import type { Score } from '@siglab/statistics';
import { type Example, learners } from './learners.ts';

/**
 * A simulated study of two methods. Both use one learner, each on its own feature, and the features
 * are equally telling unless the first has an advantage. So neither is better on average, though
 * any one data set favours one of them.
 */
export interface Design {
  learner: keyof typeof learners;
  /** How far each class's mean is from 0, in standard deviations. */
  separation: number;
  advantage?: number;
  seeds: number;
  /** Without folds, each seed draws its own training and test data. */
  folds?: number;
}

/** One labelled thing, as each method sees it. */
type Views = Example[];

const examples = 100;

export function simulate(design: Design, random: Random): Score[][] {
  const { learner, separation, advantage = 0, seeds, folds } = design;
  const draw = () =>
    Array.from({ length: examples }, (_, index): Views => {
      const label = index % 2 === 0 ? 1 : -1;
      const means = [separation + advantage, separation];
      return means.map((mean) => ({ label, x: label * mean + random.normal() }));
    });
  const split = folds && splitIntoFolds(draw(), { folds, classOf: ([{ label }]) => label }, random);
  const trials = Array.from({ length: seeds }, (_, seed) =>
    split
      ? split.map((sides, fold) => ({ ...sides, seed, fold }))
      : [{ train: draw(), test: draw(), seed, fold: undefined }],
  ).flat();
  return [0, 1].map((method) =>
    trials.map(({ train, test, seed, fold }) => {
      const seen = (items: Views[]) => items.map((views) => views[method]);
      const predict = learners[learner](seen(train), random);
      const correct = seen(test).filter(({ x, label }) => predict(x) === label);
      return { value: correct.length / test.length, seed, fold };
    }),
  );
}
