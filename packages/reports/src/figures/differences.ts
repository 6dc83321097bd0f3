import type { Markup } from '../html.ts';
import type { ResultTable } from '../results.ts';
import { headingOf } from '../grids.ts';
import { drawChart, palette } from './chart.ts';

const outcomes = { better: palette[0], worse: palette[1], equal: '#777', unclear: '#777' };

/** For each metric, every tested difference with its interval, beside a line at zero. */
export function drawDifferences({ metrics, comparisons }: ResultTable): Promise<Markup[]> {
  const charts = Object.entries(metrics).map(([name, metric]) => {
    const values = comparisons
      .filter((one) => one.metric === name && one.test !== 'none')
      .map((one) => ({ ...one, colour: outcomes[one.outcome] }));
    const y = {
      field: 'row',
      type: 'nominal',
      title: null,
      sort: null,
      axis: { labelLimit: 300 },
    } as const;
    const color = { field: 'colour', type: 'nominal', scale: null } as const;
    const x = { type: 'quantitative', title: headingOf(metric), axis: { tickCount: 5 } } as const;
    return drawChart({
      data: { values },
      width: 240,
      height: { step: 22 },
      layer: [
        { mark: { type: 'rule', strokeDash: [3, 3] }, encoding: { x: { datum: 0 } } },
        {
          mark: { type: 'rule', strokeWidth: 2 },
          encoding: { y, color, x: { ...x, field: 'low' }, x2: { field: 'high' } },
        },
        {
          mark: { type: 'circle', size: 60, opacity: 1 },
          encoding: { y, color, x: { ...x, field: 'effect' } },
        },
      ],
    });
  });
  return Promise.all(charts);
}
