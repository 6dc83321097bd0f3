import { counted, distinct } from '@siglab/core';
import { formatSettings } from '@siglab/tracking';
import type { ResultPoint, ResultSearch, ResultTable } from './results.ts';
import { type Grid, headingOf, scoreCells } from './grids.ts';

function searchNameOf({ row, fold }: ResultSearch): string {
  return fold === undefined ? row : `${row}, fold ${fold + 1}`;
}

/** How all of a table's searches went about it. */
export function searchMethodOf({ searches: [search], metrics }: ResultTable): string {
  const { sampler, metric, budgetKey, points, fold } = search;
  const count = counted(distinct(points.map(({ number }) => number)).length, 'point');
  const halving = budgetKey ? `, with successive halving on ${budgetKey}` : '';
  const where =
    fold === undefined ? 'validation data' : "validation data from each fold's training set";
  return (
    `Search: ${sampler}, ${count}${halving}, ranked by ${metrics[metric].label} on ${where}. ` +
    'A winner is trained again, and scored on data that the search never saw.'
  );
}

export function choiceOf(search: ResultSearch): string {
  const winner = search.points.find(({ number }) => number === search.chosen);
  const choice = winner
    ? `point ${winner.number}, ${formatSettings(winner.settings)}`
    : 'no winner';
  return `${searchNameOf(search)}: ${choice}`;
}

/** Each point at the highest budget that it reached, in the order that the search ranked them. */
export function pointGridOf({ metrics }: ResultTable, search: ResultSearch): Grid {
  const { metric, budgetKey, scales } = search;
  const sign = metrics[metric].better === 'higher' ? -1 : 1;
  const lossOf = ({ metrics, trials }: ResultPoint) => {
    const { mean, n } = metrics[metric];
    return n > 0 && n === trials.length ? sign * mean : Infinity;
  };
  const latest = new Map(search.points.map((point) => [point.number, point]));
  const points = [...latest.values()].sort(
    (a, b) => (b.budget ?? 0) - (a.budget ?? 0) || lossOf(a) - lossOf(b) || a.number - b.number,
  );
  const keys = Object.keys(scales);
  const cells = scoreCells(points, [metric]);
  const lines = points.map(({ number, settings, budget }, at) => [
    `${number}`,
    ...keys.map((key) => formatValue(settings[key])),
    ...(budgetKey ? [`${budget}`] : []),
    ...cells[at],
  ]);
  const score = `validation ${headingOf(metrics[metric])}`;
  return {
    names: 1,
    lines: [['point', ...keys, ...(budgetKey ? [budgetKey] : []), score, 'runs'], ...lines],
  };
}

export function formatValue(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
