import { BadInputError } from '@siglab/core';
import type { Point, Shot } from '@siglab/datasets';
import type { Coordinates, SurveyFile } from './survey-file.ts';

const mostTraces = 2_000_000;

/** Each shot with its receivers, in the order that the survey lists them. */
export function shotsOf({ path, shots, receivers }: SurveyFile): Shot[] {
  const sources = shots.flatMap(({ x, z }) => pointsOf(x, z, `${path}: shots`));
  const lines = receivers.map(({ x, offset, z }) => {
    const along = x ?? offset;
    if (along === undefined || (x !== undefined && offset !== undefined)) {
      throw new BadInputError(
        `${path}: give each line of receivers either x, or an offset from the shot.`,
      );
    }
    return { points: pointsOf(along, z, `${path}: receivers`), moves: x === undefined };
  });
  const count = lines.reduce((sum, { points }) => sum + points.length, 0);
  if (sources.length * count > mostTraces) {
    throw new BadInputError(
      `${path} has ${sources.length} shots of ${count} receivers (limit ${mostTraces} traces). Split the survey.`,
    );
  }
  return sources.map((source) => ({
    sources: [source],
    receivers: lines.flatMap(({ points, moves }) =>
      moves ? points.map((it) => ({ ...it, xMetres: it.xMetres + source.xMetres })) : points,
    ),
  }));
}

/** A single value of one coordinate goes with every value of the other. */
function pointsOf(x: Coordinates, z: Coordinates, where: string): Point[] {
  const [xs, zs] = [valuesOf(x, where), valuesOf(z, where)];
  if (xs.length > 1 && zs.length > 1 && xs.length !== zs.length) {
    throw new BadInputError(
      `${where} has ${xs.length} values of x and ${zs.length} of z. Give as many of each, or a single one.`,
    );
  }
  return Array.from({ length: Math.max(xs.length, zs.length) }, (_, at) => ({
    xMetres: xs[at % xs.length],
    zMetres: zs[at % zs.length],
  }));
}

function valuesOf(coordinates: Coordinates, where: string): number[] {
  if (typeof coordinates === 'number') return [coordinates];
  if (Array.isArray(coordinates)) return coordinates;
  const { from, to, step } = coordinates;
  const length = 1 + Math.floor(Math.abs(to - from) / step + 1e-9);
  if (length > mostTraces) {
    throw new BadInputError(
      `${where} from ${from} to ${to} m, every ${step} m, are ${length} points (limit ${mostTraces}). Use a longer step.`,
    );
  }
  return Array.from({ length }, (_, at) => from + Math.sign(to - from) * step * at);
}
