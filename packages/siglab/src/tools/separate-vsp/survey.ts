/** A user's file as gathers, each of one shot and one component. */
import { BadInputError, type NdArray } from '@siglab/core';
import { problemOfTraces } from '@siglab/dsp';
import { encodeNpy, encodeSegyLike, formatOf, readNpy, readSegy } from '@siglab/formats';
import { segyGathers } from './gathers.ts';
import type { HeaderOptions } from './headers.ts';

export interface GeometryOptions extends HeaderOptions {
  /** The sample interval in seconds. It overrides a SEG-Y's. */
  dt?: number;
}

export interface GatherPlan {
  /** Such as "shot 2, vertical". Empty if the file holds one gather. */
  readonly name: string;
  /** Places in the file, shallowest first. */
  readonly traces: number[];
  readonly depthsMetres: number[];
}

export interface Survey {
  /** [traces, samples] */
  readonly traces: NdArray<Float32Array>;
  readonly intervalSeconds: number;
  readonly gathers: GatherPlan[];
  /** Where the geometry came from. */
  readonly notes: string[];
  /** A file like the input, with other samples. */
  encode(values: Float32Array): Uint8Array;
}

export function vspFormatOf(file: string): 'npy' | 'segy' {
  const format = formatOf(file);
  if (format === 'npy' || format === 'segy') return format;
  throw new BadInputError(
    `${file} is ${format?.toUpperCase() ?? 'of no known format'}. Give a gather as SEG-Y or NPY.`,
  );
}

/** No seismic record is sampled more coarsely, so a larger --dt is surely in milliseconds. */
const mostSeconds = 0.03;

export function readSurvey(file: string, options: GeometryOptions): Survey {
  const { dt, dz } = options;
  if (dt !== undefined && !(dt > 0 && dt < mostSeconds)) {
    throw new BadInputError(
      `--dt is ${dt}. Give the sample interval in seconds, above 0 and below ${mostSeconds}: 0.002 for 2 ms.`,
    );
  }
  if (dz !== undefined && !(dz > 0 && dz < Infinity)) {
    throw new BadInputError(`--dz is ${dz}. Give the receivers' spacing in metres, above 0.`);
  }
  return vspFormatOf(file) === 'npy' ? npySurvey(file, options) : segySurvey(file, options);
}

function checkTraces(traces: NdArray<Float32Array>, file: string): void {
  const problem = problemOfTraces(traces);
  if (problem) throw new BadInputError(`${file}: ${problem}`);
}

function segySurvey(file: string, options: GeometryOptions): Survey {
  const segy = readSegy(file);
  checkTraces(segy.traces, file);
  const intervalSeconds = options.dt ?? segy.intervalSeconds;
  if (intervalSeconds === undefined) {
    throw new BadInputError(`In ${file}, ${segy.intervalProblem}. Give it in seconds with --dt.`);
  }
  return {
    traces: segy.traces,
    intervalSeconds,
    ...segyGathers(segy, intervalSeconds, options),
    // An interval that the file states is kept, or its binary and trace headers would disagree.
    encode: (values) =>
      encodeSegyLike({ ...segy, intervalSeconds: segy.intervalSeconds ?? intervalSeconds }, values),
  };
}

function npySurvey(file: string, { dt, dz, ...options }: GeometryOptions): Survey {
  const { shape, values } = readNpy(file);
  if (shape.length > 3) {
    throw new BadInputError(
      `${file} has the shape ${shape.join(' × ')}. Give traces × samples, or gathers × traces × samples.`,
    );
  }
  const [count, levels, samples] = [1, 1, 1, ...shape].slice(-3);
  const traces = { shape: [count * levels, samples], values };
  checkTraces(traces, file);
  if (dt === undefined || dz === undefined) {
    const missing = dt === undefined ? 'sample interval' : 'receiver spacing';
    throw new BadInputError(
      `${file} is NPY, which states no ${missing}. Give --dt in seconds and --dz in metres.`,
    );
  }
  const { depthByte, shotByte, componentByte, components, unit } = options;
  if ([depthByte, shotByte, componentByte, components, unit].some((it) => it !== undefined)) {
    throw new BadInputError(
      `${file} is NPY, which has no headers. Give only --dt and --dz, and put shots or components on a first axis.`,
    );
  }
  const gathers = Array.from({ length: count }, (_, gather) => ({
    name: count > 1 ? `gather ${gather + 1}` : '',
    traces: Array.from({ length: levels }, (_, level) => gather * levels + level),
    depthsMetres: Array.from({ length: levels }, (_, level) => level * dz),
  }));
  const notes = ['Depths are from --dz, below the first trace.'];
  if (levels > samples) {
    notes.push(
      'There are more traces than samples. If the array is samples × traces, transpose it.',
    );
  }
  return {
    traces,
    intervalSeconds: dt,
    gathers,
    notes,
    encode: (values) => encodeNpy({ shape, values }),
  };
}
