import { execFileSync, spawnSync } from 'node:child_process';
import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { confidenceInterval, pairedDifference, summarise, unpairedDifference } from './index.ts';
import { byFold, bySeed } from './scores.test-support.ts';

const python = process.env.SIGLAB_PYTHON ?? 'python3';

const oracle = `
import json, sys
import numpy as np
from scipy import stats

def of(result):
    return [*result.confidence_interval(), result.pvalue]

def corrected(d):
    seeds, k = d.shape
    variance = d.mean(0).var(ddof=1) * (1 / k + 1 / (k - 1))
    variance += stats.sem(d.mean(1)) ** 2 if seeds > 1 else 0
    t = stats.t(min(k - 1, 4), d.mean(), variance ** 0.5)
    return [*t.interval(0.95), 2 * min(t.cdf(0), t.sf(0))]

print(json.dumps([{
    "mean": list(stats.ttest_1samp(a, 0).confidence_interval()),
    "paired": of(stats.ttest_rel(a, b)),
    "welch": of(stats.ttest_ind(a, b, equal_var=False)),
    "unequal": max((of(stats.ttest_ind(a, c, equal_var=v)) for v in (False, True)), key=lambda r: r[2]),
    "single": of(stats.ttest_ind(a[:1], c)),
    "folds": corrected(np.array(d) - np.array(e)),
} for a, b, c, d, e in json.load(sys.stdin)]))
`;

test('intervals and p-values agree with SciPy', ({ skip }) => {
  skip(
    spawnSync(python, ['-c', 'import scipy']).status !== 0,
    'needs SIGLAB_PYTHON to name a Python with SciPy',
  );
  const random = Random.fromSeed(1);
  const cases = Array.from({ length: 100 }, () => {
    const [n, seeds, folds] = [
      2 + random.integer(30),
      1 + random.integer(4),
      3 + random.integer(8),
    ];
    const scale = 10 ** random.uniform(-6, 6);
    const sample = (length, shift = 0, spread = 1) =>
      Array.from({ length }, () => scale * (shift + spread * random.normal()));
    const table = (shift) => Array.from({ length: seeds }, () => sample(folds, shift));
    const shift = 10 ** random.uniform(-1, 1.5);
    return [
      sample(n, shift),
      sample(n),
      sample(2 + random.integer(9), 0, 3),
      table(shift),
      table(0),
    ];
  });
  const input = JSON.stringify(cases);
  const answers = JSON.parse(execFileSync(python, ['-c', oracle], { input, encoding: 'utf8' }));

  for (const [index, [a, b, c, d, e]] of cases.entries()) {
    const ours = {
      mean: confidenceInterval(bySeed(a)),
      paired: pairedDifference(bySeed(a), bySeed(b)),
      welch: unpairedDifference(summarise(a), summarise(b)),
      unequal: unpairedDifference(summarise(a), summarise(c)),
      single: unpairedDifference(summarise([a[0]]), summarise(c)),
      folds: pairedDifference(byFold(d), byFold(e)),
    };
    for (const [name, { low, high, p }] of Object.entries(ours)) {
      const ratios = answers[index][name].map((theirs, at) => [low, high, p][at] / theirs);
      for (const ratio of ratios) expect(ratio, `${name} ${index}`).toBeCloseTo(1, 8);
    }
  }
});
