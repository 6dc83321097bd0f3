import { summarise } from '@siglab/statistics';
import type { Figure, RunStore } from '@siglab/tracking';
import type { Markup } from '../html.ts';
import { distinct, type ResultTable } from '../results.ts';
import { drawChart, palette } from './chart.ts';

const mostPointsOnALine = 200;

interface Point {
  step: number;
  value: number;
}

export async function drawCurves(
  store: RunStore,
  table: ResultTable,
  { history, label }: Extract<Figure, { kind: 'curves' }>,
): Promise<Markup[]> {
  // More rows than colours could not be told apart.
  if (table.rows.length > palette.length) return [];
  const points = table.rows.flatMap(({ name, runs }) =>
    runs.flatMap(({ id }) => {
      const line = store.history(id).map(({ step, values }) => ({ step, value: values[history] }));
      const finite = line.filter(({ value }) => Number.isFinite(value));
      return thin(finite).map((point) => ({ ...point, row: name, id }));
    }),
  );
  if (points.length === 0) return [];

  const rows = distinct(points.map(({ row }) => row));
  // By its place in the table, so that a row keeps its colour from one figure to the next.
  const colours = rows.map(
    (row) => palette[table.rows.findIndex(({ name }) => name === row) % palette.length],
  );
  const chart = await drawChart({
    data: { values: points },
    width: 360,
    height: 230,
    mark: {
      type: 'line',
      strokeWidth: 1.5,
      point: points.length <= 30 * rows.length && { size: 18 },
    },
    encoding: {
      x: { field: 'step', type: 'quantitative', title: 'training step', axis: { tickCount: 6 } },
      y: { field: 'value', type: 'quantitative', title: label, scale: { zero: false } },
      color: { field: 'row', title: null, scale: { domain: rows, range: colours } },
      detail: { field: 'id' },
    },
  });
  return [chart];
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
