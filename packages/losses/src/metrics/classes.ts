/** Counts of examples, [true class][predicted class]. Classes count from 0. */
export function confusionMatrix(
  truths: readonly number[],
  predictions: readonly number[],
  classes: number,
): number[][] {
  const counts = Array.from({ length: classes }, () => new Array<number>(classes).fill(0));
  truths.forEach((truth, at) => counts[truth][predictions[at]]++);
  return counts;
}

/** A class with no examples has no recall, and is left out of the means. */
export function classScores(confusion: number[][]) {
  const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
  const classes = confusion.map((row, at) => ({
    hits: row[at],
    examples: sum(row),
    predictions: sum(confusion.map((other) => other[at])),
  }));
  const present = classes.filter(({ examples }) => examples > 0);
  const meanOf = (score: (one: (typeof classes)[number]) => number) =>
    sum(present.map(score)) / present.length;
  return {
    accuracy: meanOf(({ hits }) => hits) / meanOf(({ examples }) => examples),
    macroF1: meanOf(({ hits, examples, predictions }) => (2 * hits) / (examples + predictions)),
    meanRecall: meanOf(({ hits, examples }) => hits / examples),
    recalls: classes.map(({ hits, examples }) => (examples > 0 ? hits / examples : undefined)),
  };
}
