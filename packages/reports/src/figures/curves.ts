import { digestOf, distinct, groupsOf } from '@siglab/core';
import { summarise } from '@siglab/statistics';
import type { Figure, RunStore } from '@siglab/tracking';
import type { Markup } from '../html.ts';
import type { ResultRow, ResultTable } from '../results.ts';
import { along, byName, drawChart, palette } from './chart.ts';

const mostPointsOnALine = 200;
const mostCharts = 4;

interface Point {
  step: number;
  value: number;
}

export function drawCurves(
  store: RunStore,
  table: ResultTable,
  { history, label, x = 'training step', logY }: Extract<Figure, { kind: 'curves' }>,
): Promise<Markup[]> {
  const linesOf = ({ runs }: ResultRow) =>
    runs.flatMap(({ id }, run) => {
      const line = store.history(id).map(({ step, values }) => ({ step, value: values[history] }));
      const drawable = line.filter(({ value }) => Number.isFinite(value) && (!logY || value > 0));
      return thin(drawable).map((point) => ({ ...point, run }));
    });
  // The rows of a series that share one trained network have one curve.
  const rows = groupsOf(table.rows, ({ name, series }) => series ?? name).flatMap((group) => {
    const own = group.map((row) => ({ name: row.name, points: linesOf(row) }));
    const areAlike =
      own.length > 1 && distinct(own.map(({ points }) => digestOf(points))).length === 1;
    return areAlike ? { ...own[0], name: group[0].series ?? '' } : own;
  });
  // By its place in the table, so that a row keeps its colour from one figure to the next.
  const inOneChart =
    rows.length > palette.length ? rows.filter(({ points }) => points.length > 0) : rows;
  // More rows than colours could not be told apart.
  const charts = Array.from({ length: mostCharts }, (_, chart) =>
    inOneChart
      .slice(chart * palette.length, (chart + 1) * palette.length)
      .flatMap((row, at) => (row.points.length > 0 ? { ...row, colour: palette[at] } : [])),
  ).filter(({ length }) => length > 0);

  return Promise.all(
    charts.map((lines) => {
      const values = lines.flatMap(({ name, points }) =>
        points.map((point) => ({ ...point, name })),
      );
      const colours = byName(
        lines.map(({ name }) => name),
        lines.map(({ colour }) => colour),
      );
      return drawChart({
        data: { values },
        width: 400,
        height: 240,
        mark: {
          type: 'line',
          strokeWidth: 1.5,
          point: values.length <= 30 * lines.length && { size: 18 },
        },
        encoding: {
          x: along('step', x),
          y: along('value', label, logY),
          color: { ...colours, legend: { ...colours.legend } },
          detail: { field: 'run' },
        },
      });
    }),
  );
}

/** Averages neighbouring points of a long line, so that the page stays small. */
function thin(line: Point[]): Point[] {
  const size = Math.max(1, Math.ceil(line.length / mostPointsOnALine));
  return Array.from({ length: Math.ceil(line.length / size) }, (_, index) => {
    const group = line.slice(index * size, (index + 1) * size);
    const meanOf = (field: keyof Point) => summarise(group.map((point) => point[field])).mean;
    return { step: meanOf('step'), value: meanOf('value') };
  });
}
