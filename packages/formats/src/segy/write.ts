import { BadInputError, type NdArray, toFigures } from '@siglab/core';
import { bytesOf } from '../numbers.ts';
import {
  type Field,
  fileFields,
  fileHeaderBytes,
  Header,
  type TraceFieldName,
  traceFields,
  traceHeaderBytes,
} from './headers.ts';
import type { Segy } from './read.ts';
import { encodeText } from './text.ts';

export interface NewSegy {
  /** [traces, samples] */
  readonly traces: NdArray<Float32Array>;
  /** A whole number of microseconds. For a depth model, its spacing in metres over 1000. */
  readonly intervalSeconds: number;
  /** A value for each trace, or one for all. Lengths are in metres; their scalars are chosen here. */
  readonly fields?: Partial<Record<TraceFieldName, number | ArrayLike<number>>>;
  /** Up to 38 lines of 76 characters. */
  readonly text?: readonly string[];
}

const ieeeFloat = 5;
const mostSamples = 65535;
/** Many readers take the interval as signed. */
const mostMicroseconds = 32767;

/** Refuses a sampling that SEG-Y cannot state. Call it before the work that makes the traces. */
export function checkSegySampling(samples: number, intervalSeconds: number): void {
  const microseconds = intervalSeconds * 1e6;
  const whole = Math.round(microseconds);
  if (!(Math.abs(microseconds - whole) < 1e-4 && whole >= 1 && whole <= mostMicroseconds)) {
    throw new BadInputError(
      `SEG-Y cannot state a sample interval of ${toFigures(microseconds, 8)} µs (a ` +
        `whole number from 1 to ${mostMicroseconds}). Choose another interval, or write NPY.`,
    );
  }
  if (samples > mostSamples) {
    throw new BadInputError(
      `SEG-Y cannot hold traces of ${samples} samples (limit ${mostSamples}). ` +
        'Choose a longer interval, or write NPY.',
    );
  }
}

/** A big-endian file of revision 1, with IEEE floats and lengths in metres. */
export function encodeSegy({ traces, intervalSeconds, fields, text = [] }: NewSegy): Uint8Array {
  const [count, samples] = traces.shape;
  checkSegySampling(samples, intervalSeconds);
  const interval = Math.round(intervalSeconds * 1e6);
  const header = new Header(Buffer.alloc(fileHeaderBytes), true);
  header.bytes.set(encodeText(text));
  header.set(fileFields.interval, interval);
  header.set(fileFields.samples, samples);
  header.set(fileFields.lengthUnit, 1);
  header.set(fileFields.revision, 0x0100);
  header.set(fileFields.fixedLength, 1);

  const numbers = Array.from({ length: count }, (_, trace) => trace + 1);
  const usual = { traceInLine: numbers, traceInFile: numbers, traceKind: 1, coordinateUnit: 1 };
  const given: Partial<Record<string, number | ArrayLike<number>>> = {
    ...usual,
    ...fields,
    samples,
    interval,
  };
  const columns = Object.entries<Field>(traceFields).map(([name, field]) => {
    const value = given[name] ?? 0;
    const values = typeof value === 'number' ? numbers.map(() => value) : Array.from(value);
    return { name, field, values };
  });
  for (const scalar of columns) {
    const lengths = columns.filter(({ field }) => field.scalar === scalar.name);
    if (lengths.length === 0) continue;
    const divisor = divisorFor(lengths.flatMap(({ values }) => values));
    scalar.values.fill(divisor === 1 ? 1 : -divisor);
    for (const column of lengths) column.values = column.values.map((value) => value * divisor);
  }
  const headers = new Header(Buffer.alloc(count * traceHeaderBytes), true);
  for (const { field, values } of columns) {
    values.forEach((value, trace) =>
      headers.set(field, Math.round(value), trace * traceHeaderBytes),
    );
  }
  return assemble(header, headers.bytes, traces);
}

/**
 * Other samples, as IEEE floats, in the shape and byte order of `original` and under its headers.
 * Only the binary header changes: it gets the sample format, count and interval.
 */
export function encodeSegyLike(original: Segy, values: Float32Array): Uint8Array {
  const { file, type, start, traces, samples, traceBytes } = original.layout;
  const header = new Header(Buffer.from(original.fileHeader), type.bigEndian);
  if (samples <= mostSamples) header.set(fileFields.samples, samples);
  if (original.intervalSeconds) {
    header.set(fileFields.interval, Math.round(original.intervalSeconds * 1e6));
  }
  if (start === fileHeaderBytes) header.set(fileFields.extendedTexts, 0);
  const trailer = file.read(start + traces * traceBytes, Infinity);
  return assemble(header, original.traceHeaders, { shape: [traces, samples], values }, trailer);
}

/** The smallest power of ten that makes the lengths whole, down to millimetres, and fits. */
function divisorFor(metres: number[]): number {
  const fitting = [1, 10, 100, 1000].filter((divisor) =>
    metres.every((length) => Math.abs(length * divisor) < 2 ** 31 - 1),
  );
  const exact = (divisor: number) =>
    metres.every((length) => Math.abs(length - Math.round(length * divisor) / divisor) < 1e-4);
  const divisor = fitting.find(exact) ?? fitting.at(-1);
  if (divisor) return divisor;
  throw new BadInputError('SEG-Y cannot state positions beyond 2e9 m. Move the origin nearer.');
}

function assemble(
  header: Header,
  traceHeaders: Buffer,
  { shape: [count, samples], values }: NdArray<Float32Array>,
  trailer: Buffer = Buffer.alloc(0),
): Uint8Array {
  header.set(fileFields.sampleFormat, ieeeFloat);
  const body = header.bigEndian ? bytesOf(values.slice()).swap32() : bytesOf(values);
  const slice = (bytes: Buffer, size: number, at: number) =>
    bytes.subarray(at * size, (at + 1) * size);
  const traces = Array.from({ length: count }, (_, at) => [
    slice(traceHeaders, traceHeaders.length / count, at),
    slice(body, 4 * samples, at),
  ]);
  return Buffer.concat([header.bytes, ...traces.flat(), trailer]);
}
