/** The paper's acquisition (section 4.2), scaled to the window. Lengths are for its 100 cells. */
import { type ElasticSurvey, marmousiGrid, type Point, ricker, type Shot } from '@siglab/datasets';
import type { ElasticConfig } from './config.ts';

const { spacingMetres } = marmousiGrid;
const [frequencyHz, stepSeconds] = [20, 0.5e-3];
/** Just under the top, which absorbs. */
const topMetres = 10;

type Layout = Pick<ElasticConfig, 'window' | 'receivers'>;

/** Ten shots, 100 m apart. None is at the place of the shot that is separated. */
export function inversionSurvey({ window: { cells }, receivers }: Layout): ElasticSurvey {
  const top = line(cells, (xMetres) => ({ xMetres, zMetres: topMetres }));
  const spread = receivers === 'top' ? top : [...top, ...well(cells)];
  const shots = Array.from({ length: 10 }, (_, at) => shotAt(at / 10, cells, spread));
  return surveyOf(cells, shots);
}

/** One shot at 0.25 km, recorded in the well at 0.5 km. */
export function wellSurvey({ window: { cells } }: Layout): ElasticSurvey {
  return surveyOf(cells, [shotAt(0.25, cells, well(cells))]);
}

export function waveletOf({ steps }: ElasticSurvey) {
  return ricker(frequencyHz, stepSeconds, steps);
}

function surveyOf(cells: number, shots: Shot[]): ElasticSurvey {
  return {
    rows: cells,
    columns: cells,
    spacingMetres,
    stepSeconds,
    steps: Math.round(12.8 * cells),
    sourceKind: 'explosion',
    shots,
    components: ['vx', 'vz'],
    frequencyHz,
    highestVp: 5000,
  };
}

function shotAt(share: number, cells: number, receivers: Point[]): Shot {
  return { sources: [{ xMetres: share * cells * spacingMetres, zMetres: topMetres }], receivers };
}

function well(cells: number): Point[] {
  return line(cells, (zMetres) => ({ xMetres: (cells / 2) * spacingMetres, zMetres }));
}

function line(cells: number, pointAt: (metres: number) => Point): Point[] {
  return Array.from({ length: cells }, (_, cell) => pointAt(cell * spacingMetres));
}
