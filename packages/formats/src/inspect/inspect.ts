import { BadInputError, sizeOf } from '@siglab/core';
import { type Format, formatOf } from '../format-of.ts';
import { decodeIdx } from '../idx.ts';
import { InputFile, readInputFile } from '../input-file.ts';
import { describeNpyValues, openNpy } from '../npy.ts';
import { describeNumbers, numberBlocks } from '../numbers.ts';
import { decodePng } from '../png.ts';
import { openRawArray } from '../raw-array.ts';
import { decodeSafetensors } from '../safetensors.ts';
import { npyExtents } from '../signals/npy.ts';
import { checkSampleRate, openSignal, type SignalOptions } from '../signals/open.ts';
import { rawSampleType, usualSampleTypes } from '../signals/raw.ts';
import type { Capture } from '../signals/signal.ts';
import { type Levels, levelsOf } from './levels.ts';
import { type FieldRange, inspectSegy } from './segy.ts';

export interface InspectOptions extends SignalOptions {
  /** Of a raw array, with the fastest axis last. Its type is float32 unless `sampleType` says. */
  shape?: readonly number[];
}

interface Contents extends Levels {
  readonly sampleType: string;
  /** A trace, an array's row and a picture's row each count as a channel. */
  readonly channels: number;
  readonly samples: number;
  readonly complex?: boolean;
  readonly shape?: readonly number[];
  readonly captures?: readonly Capture[];
  readonly arrays?: readonly { name: string; shape: readonly number[] }[];
  /** Of SEG-Y: the fields that are not zero throughout. */
  readonly traceFields?: readonly FieldRange[];
  readonly intervalProblem?: string;
  readonly lengthUnit?: string;
  readonly text?: readonly string[];
}

export interface Inspection extends Contents {
  readonly format: Format;
  /** In hertz. */
  readonly sampleRate: number | null;
}

type Inspector = (path: string, options: InspectOptions) => Contents & { sampleRate?: number };

/** IDX, PNG and safetensors are read whole. */
const limitMegabytes = 1000;

/** What a file holds. Recordings, SEG-Y and arrays take one pass, in flat memory. */
export function inspect(path: string, options: InspectOptions = {}): Inspection {
  checkSampleRate(options.sampleRateHz);
  const format = formatOf(path, options.sampleType) ?? (options.shape && 'raw');
  if (!format) {
    throw new BadInputError(
      `${path} (${new InputFile(path).size} bytes) is in no known format. For a raw float32 ` +
        `array give its --shape, and for raw samples their --type: ${usualSampleTypes}.`,
    );
  }
  if (options.shape && format !== 'raw') {
    throw new BadInputError(`${path} states its own shape. Leave out --shape.`);
  }
  const { sampleRate, ...contents } = inspectors[format](path, options);
  return { format, ...contents, sampleRate: options.sampleRateHz ?? sampleRate ?? null };
}

const recording: Inspector = (path, options) => {
  const signal = openSignal(path, options);
  const { sampleType, channels, samples, complex, captures, sampleRateHz: sampleRate } = signal;
  function* values() {
    for (const block of signal.blocks()) yield* block;
  }
  const levels = levelsOf(values(), complex);
  return { sampleType, channels, samples, complex, sampleRate, ...levels, captures };
};

const inspectors: Record<Format, Inspector> = {
  wav: recording,
  flac: recording,
  sigmf: recording,
  segy: inspectSegy,

  raw(path, { shape, sampleType }) {
    if (!shape) return recording(path, { sampleType });
    const { type, complex } = rawSampleType(path, sampleType ?? 'float32');
    if (complex) throw new BadInputError('--shape is for real arrays. Leave it out for I/Q.');
    const levels = levelsOf(numberBlocks(openRawArray(path, shape, type)));
    return { sampleType: describeNumbers(type), ...inRows(shape), ...levels };
  },

  npy(path) {
    const npy = openNpy(path);
    const { shape, complex } = npy;
    const { channels, samples } = npyExtents(shape);
    const levels = levelsOf(numberBlocks(npy), complex);
    return { sampleType: describeNpyValues(npy), shape, channels, samples, complex, ...levels };
  },

  idx(path) {
    const { shape, values } = decodeIdx(readInputFile(path, limitMegabytes), path);
    const [channels, samples] =
      shape.length > 1 ? [shape[0], sizeOf(shape.slice(1))] : [1, values.length];
    return { sampleType: 'uint8', shape, channels, samples, ...levelsOf([values]) };
  },

  png(path) {
    const { width, height, rgba, peak } = decodePng(readInputFile(path, limitMegabytes), path);
    function* greyRows() {
      for (let row = 0; row < height; row++) {
        yield new Float32Array(width).map((_, column) => {
          const at = 4 * (row * width + column);
          return (rgba[at] + rgba[at + 1] + rgba[at + 2]) / (3 * peak);
        });
      }
    }
    const sampleType = `uint${Math.log2(peak + 1)}`;
    return { sampleType, ...inRows([height, width]), ...levelsOf(greyRows()) };
  },

  safetensors(path) {
    const named = Object.entries(
      decodeSafetensors(readInputFile(path, limitMegabytes), path).arrays,
    );
    const blocks = named.map(([, { values }]) => values);
    const types = blocks.map((values) => (values instanceof Float32Array ? 'float32' : 'int32'));
    return {
      sampleType: [...new Set(types)].join(' and '),
      channels: 1,
      samples: blocks.reduce((sum, { length }) => sum + length, 0),
      ...levelsOf(blocks),
      arrays: named.map(([name, { shape }]) => ({ name, shape })),
    };
  },

  csv(path) {
    throw new BadInputError(`${path} is a table, not a signal. Save its numbers as NPY.`);
  },
};

function inRows(shape: readonly number[]) {
  return { shape, channels: sizeOf(shape.slice(0, -1)), samples: shape[shape.length - 1] };
}
