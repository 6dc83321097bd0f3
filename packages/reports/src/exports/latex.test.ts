import { expect, test } from 'vitest';
import { toLatex } from './latex.ts';

test('a table too large for a page goes on in blocks, and loses no cell', () => {
  const names = [...'abcdefgh'];
  const metrics = Object.fromEntries(names.map((label) => [label, { label, better: 'higher' }]));
  const rows = Array.from({ length: 50 }, (_, row) => ({
    name: `Δ--${row}`,
    trials: [{ status: 'finished' }],
    metrics: Object.fromEntries(
      names.map((name, at) => [name, { mean: 1000 + 8 * row + at, std: 1000, n: 2 }]),
    ),
  }));
  const latex = toLatex({ metrics, rows }, 'Large');
  const means = latex.match(/\d+(?= \$\\pm)/g).sort();
  expect(means).toEqual(Array.from({ length: 400 }, (_, at) => `${1000 + at}`));
  expect(latex).toContain(String.raw`$\Delta$-{}-49 & 1392`);
  expect(latex).not.toMatch(/\{lr{6}/);
  for (const float of latex.split('\\end{table}')) {
    expect(float.split('\\\\').length).toBeLessThan(45);
  }
});
