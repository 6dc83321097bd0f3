/** The surveys that both sides run. Deepwave takes points only on nodes, so these lie on those of vz. */
import { type ElasticSurvey, marmousiGrid } from '@siglab/datasets';

export interface Job {
  window: { firstRow: number; firstColumn: number; rows: number; columns: number };
  steps: number;
  /** Each is [row, column]. */
  sources: number[][];
  receivers: number[][];
  /** The properties to differentiate by. With none, the job is a forward run. */
  by: ('vp' | 'vs' | 'density')[];
}

const line = (count: number, place: (i: number) => number[]) =>
  Array.from({ length: count }, (_, i) => place(i));

const paper = {
  window: { firstRow: 160, firstColumn: 1416, rows: 100, columns: 100 },
  steps: 1280,
  sources: line(10, (i) => [1, 5 + 10 * i]),
  receivers: [...line(100, (i) => [0, i]), ...line(98, (i) => [i + 1, 50])],
};
/** Sizes that are awkward on purpose. */
const survey = (rows: number, columns: number, shots: number, steps: number) => ({
  window: { firstRow: 120, firstColumn: 700, rows, columns },
  steps,
  sources: line(shots, (i) => [3, Math.floor(((i + 0.5) * columns) / shots)]),
  receivers: line(columns - 1, (i) => [6, i]),
});
const [small, large] = [survey(37, 53, 1, 401), survey(151, 333, 3, 1301)];
const { rows, columns } = marmousiGrid;

export const jobs: Record<string, Job> = {
  forward: { ...paper, by: [] },
  marmousi: {
    window: { firstRow: 0, firstColumn: 0, rows, columns },
    steps: 600,
    sources: [[50, 850]],
    receivers: line(columns, (i) => [46, i]),
    by: [],
  },
  small: { ...small, by: [] },
  large: { ...large, by: [] },
  'gradient-small': { ...small, by: ['vp', 'vs'] },
  'gradient-large': { ...large, by: ['vp', 'vs'] },
  gradient: { ...paper, by: ['vp', 'vs'] },
  'gradient-with-density': { ...paper, by: ['vp', 'vs', 'density'] },
};

export const settings = {
  ...{ spacingMetres: 10, stepSeconds: 5e-4, frequencyHz: 20, highestVp: 4700 },
  ...({ order: 4, boundaryCells: 20 } as const),
};
export const rounds = 5;

export function surveyOf({ window, steps, sources, receivers }: Job): ElasticSurvey {
  const pointOf = ([row, column]: number[]) => ({
    xMetres: column * settings.spacingMetres,
    zMetres: (row + 0.5) * settings.spacingMetres,
  });
  return {
    ...{ ...settings, rows: window.rows, columns: window.columns, steps },
    sourceKind: 'force-z',
    components: ['vz'],
    shots: sources.map((it) => ({ sources: [pointOf(it)], receivers: receivers.map(pointOf) })),
  };
}
