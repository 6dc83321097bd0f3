import { BadInputError, type NdArray } from '@siglab/core';
import { checkFitsInMemory } from '../input-file.ts';
import { blockValues, decodeNumbers, widthOf } from '../numbers.ts';
import {
  fileFields,
  fileHeaderBytes,
  Header,
  textBytes,
  traceFields,
  traceHeaderBytes,
} from './headers.ts';
import { layoutOf, type SegyLayout } from './layout.ts';
import { decodeText } from './text.ts';

/** What the headers say of the whole file. */
export interface SegyFile {
  readonly path: string;
  readonly layout: SegyLayout;
  /** The forty lines of the textual header. */
  readonly text: readonly string[];
  /** A depth model stores millimetres for microseconds, so its spacing is 1000 times this. */
  readonly intervalSeconds: number | undefined;
  /** Why there is no interval, as a clause for a message. */
  readonly intervalProblem: string | undefined;
  readonly lengthUnit: 'metres' | 'feet' | undefined;
}

export interface Segy extends SegyFile {
  /** [traces, samples], with the values as stored. */
  readonly traces: NdArray<Float32Array>;
  /** All that comes before the first trace. */
  readonly fileHeader: Buffer;
  /** The header of each trace, one after another. */
  readonly traceHeaders: Buffer;
}

export function openSegy(path: string): SegyFile {
  const layout = layoutOf(path);
  const { file, start, type } = layout;
  const header = new Header(file.read(0, fileHeaderBytes), type.bigEndian);
  const first = new Header(file.read(start, traceHeaderBytes), type.bigEndian);
  const [inFile, inTrace] = [header.get(fileFields.interval), first.get(traceFields.interval)];
  const intervalProblem =
    !inFile && !inTrace
      ? 'neither its binary header nor its first trace header gives a sample interval'
      : inFile && inTrace && inFile !== inTrace
        ? `its binary header gives a sample interval of ${inFile} µs and its first trace header ${inTrace} µs`
        : undefined;
  return {
    path,
    layout,
    text: decodeText(header.bytes.subarray(0, textBytes)),
    intervalSeconds: intervalProblem ? undefined : (inFile || inTrace) / 1e6,
    intervalProblem,
    lengthUnit: ([undefined, 'metres', 'feet'] as const)[header.get(fileFields.lengthUnit)],
  };
}

export function readSegy(path: string): Segy {
  const segy = openSegy(path);
  const { file, start, traces, samples, headerBytes } = segy.layout;
  checkFitsInMemory(path, traces * (samples + headerBytes / 4));
  const values = new Float32Array(traces * samples);
  const traceHeaders = Buffer.alloc(traces * headerBytes);
  for (const block of traceBlocks(segy.layout)) {
    values.set(block.values, block.first * samples);
    traceHeaders.set(block.headers, block.first * headerBytes);
  }
  const fileHeader = file.read(0, start);
  return { ...segy, traces: { shape: [traces, samples], values }, fileHeader, traceHeaders };
}

/** A few traces at a time, from the one numbered `first`. */
export function* traceBlocks(layout: SegyLayout) {
  const { file, type, start, traces, samples, headerBytes, traceBytes } = layout;
  const step = Math.ceil((blockValues * widthOf(type)) / traceBytes);
  let lengthsAreStated: boolean | undefined;
  for (let first = 0; first < traces; first += step) {
    const count = Math.min(step, traces - first);
    const bytes = file.read(start + first * traceBytes, count * traceBytes);
    const [headers, bodies]: Buffer[][] = [[], []];
    for (let at = 0; at < count; at++) {
      const trace = bytes.subarray(at * traceBytes, (at + 1) * traceBytes);
      const stated = new Header(trace, type.bigEndian).get(traceFields.samples);
      lengthsAreStated ??= stated === samples;
      if (lengthsAreStated && stated !== samples && stated !== 0) {
        throw new BadInputError(
          `Trace ${first + at + 1} of ${file.path} has ${stated} samples and the first has ` +
            `${samples}. Export the traces with one length.`,
        );
      }
      headers.push(trace.subarray(0, headerBytes));
      bodies.push(trace.subarray(headerBytes));
    }
    const values = decodeNumbers(Buffer.concat(bodies), type);
    yield { first, headers: Buffer.concat(headers), values };
  }
}
