import { BadInputError, printable, toFigures } from '@siglab/core';
import { inspect, type Inspection } from '@siglab/formats';
import { type OutputFlags, print } from './output.ts';

interface InspectFlags extends OutputFlags {
  file: string;
  type?: string;
  rate?: number;
  shape?: string;
}

export function inspectFile(flags: InspectFlags): void {
  const shape = flags.shape === undefined ? undefined : parseShape(flags.shape);
  const found = inspect(flags.file, { sampleType: flags.type, sampleRateHz: flags.rate, shape });
  print(flags, found, [summary(found), ...details(found)].filter(Boolean).join('\n\n'));
}

function parseShape(text: string): number[] {
  const shape = text.split(/[x×*,]/i).map(Number);
  if (shape.every((extent) => Number.isSafeInteger(extent) && extent > 0)) return shape;
  throw new BadInputError(`--shape ${text} is not a shape. Give whole numbers, as in 1701x351.`);
}

const rounded = (value: number) => toFigures(value, 6);

function summary(found: Inspection): string {
  const { sampleRate, samples, notFinite } = found;
  const segy = found.format === 'segy';
  return aligned([
    ['Format', `${found.format}, ${found.sampleType}`],
    ['Shape', found.shape?.join(' × ')],
    [segy ? 'Traces' : 'Channels', found.channels],
    ['Samples', samples],
    ['Sample rate', sampleRate ? `${sampleRate} Hz` : (found.intervalProblem ?? 'not stated')],
    ['Interval', segy && sampleRate ? `${rounded(1000 / sampleRate)} ms` : undefined],
    ['Duration', sampleRate ? `${rounded(samples / sampleRate)} s` : undefined],
    ['RMS', rounded(found.rms)],
    ['Range', `${rounded(found.minimum)} to ${rounded(found.maximum)}`],
    ['Mean', rounded(found.mean)],
    ['Not finite', notFinite ? `${notFinite} left out of the figures above` : undefined],
    ['Lengths in', found.lengthUnit],
  ]);
}

function details({ captures = [], arrays = [], traceFields = [], text = [] }: Inspection) {
  return [
    aligned(
      captures.map(({ startSample, frequencyHz }) => [
        `Capture from sample ${startSample}`,
        frequencyHz === undefined ? 'no frequency stated' : `${frequencyHz} Hz`,
      ]),
    ),
    aligned(arrays.map(({ name, shape }) => [printable(name), shape.join(' × ') || 'scalar'])),
    aligned(
      traceFields.map(({ name, byte, minimum, maximum }) => [
        `Byte ${String(byte).padStart(3)}  ${name}`,
        minimum === maximum ? minimum : `${minimum} to ${maximum}`,
      ]),
    ),
    text.filter((line) => !/^(C\s*\d*)?$/.test(line)).join('\n'),
  ];
}

/** Two columns, without the rows that have no value. */
function aligned(rows: [label: string, value?: string | number][]): string {
  const shown = rows.filter(([, value]) => value !== undefined);
  const width = shown.reduce((widest, [label]) => Math.max(widest, label.length), 0);
  return shown.map(([label, value]) => `${label.padEnd(width)}  ${value}`).join('\n');
}
