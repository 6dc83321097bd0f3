import { distinct } from '@siglab/core';
import type { Markup } from '../html.ts';
import type { ResultSearch, ResultTable } from '../results.ts';
import { formatValue } from '../search-wording.ts';
import { headingOf } from '../grids.ts';
import { drawChart, palette } from './chart.ts';

/** The validation score against each swept setting. A ring marks the winner. */
export function drawSearch({ metrics }: ResultTable, search: ResultSearch): Promise<Markup[]> {
  const { metric, scales, budgetKey, chosen } = search;
  const scored = search.points.filter((point) => point.metrics[metric].n > 0);
  const winner = scored.findLast(({ number }) => number === chosen);
  const budgets = distinct(scored.map(({ budget }) => budget ?? 0));
  const charts = Object.entries(scales).map(([key, scale]) => {
    const values = scored.map((point) => ({
      value: scale === 'choice' ? formatValue(point.settings[key]) : point.settings[key],
      score: point.metrics[metric].mean,
      budget: point.budget ?? 0,
      isWinner: point === winner,
    }));
    const choices = distinct(values.map(({ value }) => String(value))).sort(
      (a, b) => Number(a) - Number(b) || 0,
    );
    return drawChart({
      data: { values },
      width: 280,
      height: 200,
      encoding: {
        x:
          scale === 'choice'
            ? {
                field: 'value',
                type: 'nominal',
                title: key,
                scale: { domain: choices },
                axis: { labelAngle: 0, labelOverlap: true },
              }
            : {
                field: 'value',
                type: 'quantitative',
                title: key,
                scale: {
                  type: scale,
                  zero: scale === 'log' ? undefined : false,
                  padding: 10,
                  nice: false,
                },
                axis: { tickCount: 4, format: '~g' },
              },
        y: {
          field: 'score',
          type: 'quantitative',
          title: `validation ${headingOf(metrics[metric])}`,
          scale: { zero: false, padding: 10 },
        },
      },
      layer: [
        {
          mark: { type: 'circle', size: 45, opacity: 0.8 },
          encoding: {
            color: {
              field: 'budget',
              type: 'nominal',
              scale: { domain: budgets, range: palette },
              legend: budgetKey ? { title: budgetKey, columns: 5 } : null,
            },
          },
        },
        {
          transform: [{ filter: { field: 'isWinner', equal: true } }],
          mark: { type: 'point', size: 220, color: 'black', strokeWidth: 1.5 },
        },
      ],
    });
  });
  return Promise.all(scored.length > 0 ? charts : []);
}
