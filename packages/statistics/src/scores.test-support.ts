export const bySeed = (values) => values.map((value, seed) => ({ value, seed }));

/** One row for each seed, and one column for each fold. */
export const byFold = (rows) =>
  rows.flatMap((values, seed) => values.map((value, fold) => ({ value, seed, fold })));
