import { counted } from '@siglab/core';
import type { ClaimResult } from './comparisons.ts';
import { decimalsFor, formatEffect, formatInterval, formatP } from './numbers.ts';
import type { ResultTable } from './results.ts';
import type { Grid } from './grids.ts';

/** The comparisons with a sentence on how to read them, or the sentence alone if none has a test. */
export function comparisonsOf(table: ResultTable): { caption: string; grid?: Grid } | undefined {
  const { comparisons, baseline, metrics, rows } = table;
  if (comparisons.length === 0) return undefined;
  if (comparisons.every(({ test }) => test === 'none')) {
    if (table.deterministic) return undefined;
    const remedy = rows[0].trials.length === 1 ? ' Add --seeds 5.' : '';
    return { caption: `A difference needs two pairs of runs or more to be tested.${remedy}` };
  }
  const overlap = comparisons.some(({ test }) => test === 'corrected paired t');
  const lines = comparisons.map((comparison) => {
    const { row, metric, effect, correctedP, outcome } = comparison;
    const decimals = decimalsOf(table, metric);
    const numbers = [
      formatEffect(effect, decimals),
      formatInterval(comparison, decimals),
      formatP(correctedP),
    ];
    return [row, metrics[metric].label, ...numbers, outcome];
  });
  const isSeries = !rows.some(({ name }) => name === baseline);
  const factors = comparisons.some((comparison) => comparison.baseline !== baseline);
  const where = isSeries ? ' at the same point' : factors ? ', or from its level of a factor' : '';
  return {
    caption:
      `Paired differences from ${baseline}${where}` +
      `${overlap ? ', allowing for overlapping training sets' : ''}. ` +
      `p has Holm's correction for ${counted(comparisons.length, 'test')}; an interval has none.`,
    grid: {
      names: 2,
      lines: [['method', 'metric', 'difference', '95% interval', 'p', 'verdict'], ...lines],
    },
  };
}

/** The figures behind a verdict, and why they lead to it. */
export function evidenceOf(table: ResultTable, claim: ClaimResult): string {
  const { better, than, on, effect, correctedP, n, test, reason } = claim;
  const decimals = decimalsOf(table, on);
  const tested =
    test === 'none'
      ? ''
      : ` (95% interval ${formatInterval(claim, decimals)}; ${counted(n, 'pair')}; p ${formatP(correctedP)}, corrected for ${counted(table.claims.length, 'claim')})`;
  const isMean = [better, than].some((side) => !table.rows.some(({ name }) => name === side));
  return `${table.metrics[on]?.label ?? on}${isMean ? ' averaged along the series' : ''}, ${named(better)} less ${named(than)}: ${formatEffect(effect, decimals)}${tested}: ${reason}.`;
}

function named(row: string): string {
  return row.includes(' ') ? `“${row}”` : row;
}

function decimalsOf({ rows }: ResultTable, metric: string): number {
  return decimalsFor(rows.map(({ metrics }) => metrics[metric].mean));
}
