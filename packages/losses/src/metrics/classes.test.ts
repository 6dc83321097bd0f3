import { expect, test } from 'vitest';
import { classScores, confusionMatrix } from './classes.ts';

test('scores match a count by hand, and a class with no examples is left out of the means', () => {
  const confusion = confusionMatrix([0, 0, 0, 0, 1, 1], [0, 0, 0, 2, 1, 0], 3);
  expect(confusion).toEqual([
    [3, 0, 1],
    [1, 1, 0],
    [0, 0, 0],
  ]);
  expect(classScores(confusion)).toEqual({
    accuracy: expect.closeTo(4 / 6),
    macroF1: expect.closeTo((3 / 4 + 2 / 3) / 2, 9),
    meanRecall: 0.625,
    recalls: [0.75, 0.5, undefined],
  });
});
