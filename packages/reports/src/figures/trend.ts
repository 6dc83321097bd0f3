import { distinct } from '@siglab/core';
import type { Figure } from '@siglab/tracking';
import type { Markup } from '../html.ts';
import type { ResultRow, ResultTable } from '../results.ts';
import { along, byName, dashes, drawChart, palette, plotSize, shapes } from './chart.ts';

/** Once the colours are used up, they come again with dashes. */
const strokes = dashes.flatMap((dash) => palette.map(() => dash));

/** A metric against a setting. A logarithmic axis has no zero, so that is drawn as a bound. */
export async function drawTrend(
  table: ResultTable,
  figure: Extract<Figure, { kind: 'trend' }>,
): Promise<Markup[]> {
  const { metric, logX, logY } = figure;
  const points = table.rows
    .flatMap((row) => pointOf(row, metric))
    .filter(({ name }) => figure.series?.includes(name) ?? true);
  if (points.length === 0) return [];

  const isZero = ({ mean }: { mean: number }) => Boolean(logY) && mean <= 0;
  const shown = points.map((point) => (isZero(point) ? point.high : point.mean));
  const floor =
    10 ** Math.floor(Math.log10(Math.min(1, ...shown.filter((value) => value > 0)) / 2));
  const values = points.map((point) => {
    const bound = point.high > 0 ? point.high : floor;
    if (isZero(point)) return { ...point, mean: null, low: null, high: null, bound };
    return { ...point, low: logY ? Math.max(point.low, floor) : point.low };
  });
  const names = distinct(points.map(({ name }) => name));
  // By its place in the table, so that a series keeps its look from one figure to the next.
  const all = distinct(table.rows.map(({ series = '' }) => series));
  const looks = <Look>(list: Look[]) =>
    byName(
      names,
      names.map((name) => list[all.indexOf(name) % list.length]),
    );
  const places = distinct(points.map(({ at }) => at));
  const x = along('at', figure.x, logX, { padding: 12, nice: false });
  const y = (field: string) =>
    along(field, table.metrics[metric].label, logY, { padding: 8, nice: !logY });
  const subtitle = [
    ...(points.some(({ low, high }) => high > low) ? ['Bars are 95% intervals.'] : []),
    ...(points.some(isZero) ? ['▽ none counted: the value lies below.'] : []),
  ];
  const chart = await drawChart({
    title: { text: subtitle, orient: 'bottom', fontSize: 11, color: '#505050' },
    data: { values },
    ...plotSize(1),
    encoding: {
      x: places.length > 10 ? x : { ...x, axis: { values: places, format: '.4~g' } },
      color: looks(palette),
    },
    layer: [
      { mark: { type: 'rule', opacity: 0.6 }, encoding: { y: y('low'), y2: { field: 'high' } } },
      {
        transform: [{ calculate: 'datum.name', as: 'line' }],
        mark: { type: 'line', strokeWidth: 1.5 },
        encoding: { y: y('mean'), strokeDash: { ...looks(strokes), field: 'line', legend: null } },
      },
      {
        mark: { type: 'point', filled: true, size: 45, opacity: 1 },
        encoding: { y: y('mean'), shape: looks(shapes) },
      },
      {
        transform: [{ filter: 'isValid(datum.bound)' }],
        mark: { type: 'point', shape: 'triangle-down', size: 70, strokeWidth: 1.3 },
        encoding: { y: y('bound') },
      },
    ],
  });
  return [chart];
}

function pointOf({ series = '', at, metrics }: ResultRow, metric: string) {
  const summary = metrics[metric];
  if (at === undefined || !summary?.n) return [];
  const { mean, low, high } = summary;
  const interval = Number.isFinite(high - low) ? { low, high } : { low: mean, high: mean };
  return { name: series, at, mean, ...interval };
}
