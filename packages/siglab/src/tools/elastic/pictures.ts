import {
  type ElasticModel,
  type ElasticSurvey,
  entriesOf,
  type Field,
  type Point,
} from '@siglab/datasets';
import type { Picture } from '@siglab/reports';

/** The drawing libraries are slow to load, and a refused survey never needs them. */
export async function draw([first, ...rest]: Picture[]): Promise<Uint8Array> {
  return (await import('@siglab/reports')).drawPng(first, ...rest);
}

const labels = { vp: 'Vp (m/s)', vs: 'Vs (m/s)', density: 'density (kg/m³)' };
const mostMarks = 40;

/** A property of each model side by side, with some of the shots and receivers on the first. */
export function modelPictures(
  title: string,
  models: Record<string, ElasticModel>,
  properties: (keyof ElasticModel)[],
  { rows, columns, spacingMetres, shots }: ElasticSurvey,
): Picture[] {
  const marked = (points: readonly Point[], label: string) =>
    points
      .filter((_, at) => at % Math.ceil(points.length / mostMarks) === 0)
      .map(({ xMetres, zMetres }) => ({ x: xMetres, y: zMetres, label }));
  const marks = [
    ...marked(shots[0].receivers, 'receivers'),
    ...marked(
      shots.flatMap(({ sources }) => sources),
      'shots',
    ),
  ];
  const [x, y] = [columns, rows].map((nodes) => [0, (nodes - 1) * spacingMetres]);
  return properties.map((name, row) => ({
    kind: 'heat',
    title,
    x: 'x (m)',
    y: 'z (m)',
    colour: labels[name],
    toScale: true,
    panels: Object.entries(models).map(([label, model], at) => ({
      label,
      array: model[name],
      x,
      y,
      marks: row + at === 0 ? marks : [],
    })),
  }));
}

export const middleShot = ({ shots }: ElasticSurvey) => (shots.length - 1) >> 1;

/** For each component, these gathers of the middle shot: each [components, receivers, samples]. */
export function gatherPictures(gathers: Record<string, Field>, survey: ElasticSurvey): Picture[] {
  const shot = middleShot(survey);
  const { sources, receivers } = survey.shots[shot];
  return survey.components.map((name, component) => ({
    kind: 'heat',
    title: `Shot ${shot + 1}, at x = ${sources[0].xMetres} m and z = ${sources[0].zMetres} m`,
    x: 'receiver',
    y: 'time (s)',
    colour: name === 'pressure' ? 'pressure (Pa)' : `${name} (m/s)`,
    diverging: true,
    transposed: true,
    clip: 0.02,
    panels: Object.entries(gathers).map(([label, gather]) => ({
      label: `${name}, ${label}`,
      array: entriesOf(gather)[component],
      x: [1, receivers.length],
      y: [0, (survey.steps - 1) * survey.stepSeconds],
    })),
  }));
}
