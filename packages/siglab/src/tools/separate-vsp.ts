import { writeFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { BadInputError, blaming } from '@siglab/core';
import {
  energyOf,
  fkFilter,
  liveTraces,
  medianFilter,
  rowsOf,
  separateByContinuation,
  tracesFrom,
  usualSpacing,
  type VspGather,
} from '@siglab/dsp';
import { withOutputs } from './outputs.ts';
import { drawWavefields, type Separated } from './separate-vsp/picture.ts';
import {
  type GeometryOptions,
  readSurvey,
  type Survey,
  vspFormatOf,
} from './separate-vsp/survey.ts';

const methods = new Map([
  ['improved', (gather: VspGather) => separateByContinuation(gather)],
  ['f-k', (gather: VspGather) => fkFilter(gather)],
  ['median', (gather: VspGather) => medianFilter(gather)],
]);

export interface SeparateVspOptions extends GeometryOptions {
  /** SEG-Y, or NPY as traces × samples with the shallowest first. */
  file: string;
  /** The folder for `up`, `down` and `rest`, in the input's format, and `wavefields.png`. */
  out: string;
  /** improved (the default), f-k or median. */
  method?: string;
  /** The events' apparent speeds along the well in m/s, to start from. By default they are measured. */
  velocities?: readonly number[];
  /** Or their angles in degrees from the depth axis, with one pixel for each trace and sample. */
  angles?: readonly number[];
  force?: boolean;
}

/** The three components of one shot. */
const drawnGathers = 3;

/** Writes three files that add up to the input: the two fields, and what belongs to neither. */
export async function separateVsp(options: SeparateVspOptions) {
  const { file, out, force, method = 'improved', velocities, angles } = options;
  const separate = methods.get(method);
  if (!separate) {
    throw new BadInputError(
      `There is no method "${method}". Use ${[...methods.keys()].join(', ')}.`,
    );
  }
  if (angles) checkAngles(angles, velocities);
  const ending = endingOf(file);
  const [up, down, rest] = ['up', 'down', 'rest'].map((name) => join(out, name + ending));
  const outputs = { up, down, rest, picture: join(out, 'wavefields.png') };

  return withOutputs({ paths: Object.values(outputs), inputs: [file], force }, async (draftOf) => {
    const survey = readSurvey(file, options);
    const { intervalSeconds, notes, traces } = survey;
    const rows = rowsOf(traces);
    const fields = {
      up: new Float32Array(traces.values.length),
      down: new Float32Array(traces.values.length),
    };
    const drawn: Separated[] = [];
    const gathers = survey.gathers.map(({ name, traces: places, depthsMetres }) => {
      const gather = {
        traces: tracesFrom(places.map((i) => rows[i])),
        intervalSeconds,
        depthsMetres,
        velocities: angles ? speedsAt(angles, depthsMetres, intervalSeconds) : velocities,
      };
      const found = { name, ...geometryOf(gather) };
      if (found.dead === found.traces) return found;
      const separated = blaming(name ? `${file}, ${name}` : file, () => separate(gather));
      for (const wave of ['up', 'down'] as const) {
        rowsOf(separated[wave]).forEach((row, at) =>
          fields[wave].set(row, places[at] * row.length),
        );
      }
      if (drawn.length < drawnGathers) drawn.push({ name, gather, ...separated });
      return found;
    });
    if (drawn.length === 0) {
      throw new BadInputError(`Every seismic trace of ${file} is zero or marked dead.`);
    }

    const parts = { ...fields, rest: restOf(survey, fields) };
    for (const part of ['up', 'down', 'rest'] as const) {
      writeFileSync(draftOf(outputs[part]), survey.encode(parts[part]));
    }
    writeFileSync(draftOf(outputs.picture), await drawWavefields(basename(file), drawn));
    const total = seismicEnergy(survey, traces.values);
    const shareOf = (values: Float32Array) => seismicEnergy(survey, values) / total;
    const energy = { up: shareOf(parts.up), down: shareOf(parts.down), rest: shareOf(parts.rest) };
    return { outputs, method, samples: traces.shape[1], intervalSeconds, gathers, notes, energy };
  });
}

function checkAngles(angles: readonly number[], velocities?: readonly number[]): void {
  if (velocities) throw new BadInputError('Give --angles or --velocities, not both.');
  const slopes = (angle: number) => Math.abs(angle) < 180 && angle % 90 !== 0;
  if (angles.length > 0 && angles.every(slopes)) return;
  throw new BadInputError(
    `--angles is ${angles.join()}. Give degrees from the depth axis, between -180 and 180 and neither level nor upright, as in 60,70.`,
  );
}

/** An angle's tangent is a slope in samples a trace. Each stands for its mirror image too. */
function speedsAt(angles: readonly number[], depths: number[], intervalSeconds: number): number[] {
  const speedAt45 = usualSpacing(depths) / intervalSeconds;
  return angles.map((angle) => speedAt45 / Math.abs(Math.tan((angle * Math.PI) / 180)));
}

/** Without the auxiliary traces, whose units are their own. */
function seismicEnergy({ traces, gathers }: Survey, values: Float32Array): number {
  const rows = rowsOf({ ...traces, values });
  return gathers.flatMap((it) => it.traces).reduce((sum, i) => sum + energyOf(rows[i]), 0);
}

function endingOf(file: string): string {
  if (vspFormatOf(file) === 'npy') return '.npy';
  return /\.se?gy$/i.test(file) ? extname(file) : '.sgy';
}

function geometryOf({ traces, depthsMetres }: VspGather) {
  const levels = [...new Set(depthsMetres)];
  const gaps = Float64Array.from(levels.slice(1), (depth, i) => depth - levels[i]).sort();
  return {
    traces: depthsMetres.length,
    dead: depthsMetres.length - liveTraces(traces).length,
    levels: levels.length,
    depthMetres: [levels[0], levels[levels.length - 1]],
    spacingMetres: [gaps[0] ?? 0, gaps.at(-1) ?? 0],
  };
}

function restOf({ traces: { values } }: Survey, { up, down }: Record<'up' | 'down', Float32Array>) {
  const rest = new Float32Array(values.length);
  for (let at = 0; at < rest.length; at++) rest[at] = values[at] - up[at] - down[at];
  return rest;
}
