import { BadInputError } from '@siglab/core';
import { InputFile } from '../input-file.ts';
import { type NumberType, widthOf } from '../numbers.ts';
import {
  fileFields,
  fileHeaderBytes,
  Header,
  textBytes,
  traceFields,
  traceHeaderBytes,
} from './headers.ts';
import { decodeText } from './text.ts';

/** Where a SEG-Y file keeps its traces, which all have one length. */
export interface SegyLayout {
  readonly file: InputFile;
  readonly type: NumberType;
  readonly start: number;
  readonly traces: number;
  readonly samples: number;
  /** Of each trace: 240, unless the file has the extra headers of revision 2. */
  readonly headerBytes: number;
  readonly traceBytes: number;
}

const sampleFormats: Partial<Record<number, NumberType['name']>> = {
  1: 'ibm32',
  2: 'int32',
  3: 'int16',
  5: 'float32',
  6: 'float64',
  7: 'int24',
  8: 'int8',
  9: 'int64',
  10: 'uint32',
  11: 'uint16',
  12: 'uint64',
  15: 'uint24',
  16: 'uint8',
};

/** Only one byte order turns the sample format into a small number. */
export function sampleTypeOf(file: InputFile): NumberType | undefined {
  const code = file.read(fileFields.sampleFormat.byte - 1, 2);
  if (code.length < 2) return undefined;
  const bigEndian = code[0] === 0;
  const name = sampleFormats[bigEndian ? code.readUInt16BE() : code.readUInt16LE()];
  return name && { name, bigEndian };
}

/** Headers often disagree or are blank, so the file's size decides between their accounts. */
export function layoutOf(path: string): SegyLayout {
  const file = new InputFile(path);
  const refusal = (cause: string, remedy = 'Copy or export it again') =>
    new BadInputError(`${path} ${cause}. ${remedy}.`);
  if (file.size < fileHeaderBytes) {
    throw refusal(`has ${file.size} bytes, fewer than the ${fileHeaderBytes} of a SEG-Y header`);
  }
  const type = sampleTypeOf(file);
  const header = new Header(file.read(0, fileHeaderBytes), type?.bigEndian ?? true);
  if (!type) {
    throw refusal(
      `is not SEG-Y with a known sample format: bytes 3225-3226 hold ` +
        `${header.get(fileFields.sampleFormat)} (${Object.keys(sampleFormats).join(', ')} are read)`,
      'Export it as SEG-Y with IEEE floats',
    );
  }

  // Writers of little-endian files differ on which of the two bytes is the major revision.
  const revision = header.bytes[3500] || header.bytes[3501];
  const since2 = (name: keyof typeof fileFields) =>
    revision === 2 ? header.get(fileFields[name]) : 0;
  const headerBytes = traceHeaderBytes * (1 + since2('extraTraceHeaders'));
  const end = file.size - textBytes * since2('trailers');
  const declaredTexts = header.get(fileFields.extendedTexts);
  const texts = declaredTexts < 0 ? textsUpToEndMark(file) : declaredTexts;
  const samplesInTraceAt = (start: number) => {
    const bytes = file.read(start, traceHeaderBytes);
    if (bytes.length < traceHeaderBytes) return 0;
    return new Header(bytes, type.bigEndian).get(traceFields.samples);
  };

  // Revision 0 left the count of extended texts unassigned, so it may hold anything.
  const starts = (revision === 0 ? [texts, 0] : [texts]).map(
    (count) => fileHeaderBytes + count * textBytes,
  );
  const accounts = starts.flatMap((start) =>
    [since2('extendedSamples'), header.get(fileFields.samples), samplesInTraceAt(start)]
      .filter((samples) => samples > 0 && start < end)
      .map((samples) => {
        const traceBytes = headerBytes + samples * widthOf(type);
        const traces = (end - start) / traceBytes;
        return { file, type, start, traces, samples, headerBytes, traceBytes };
      }),
  );
  const layout = accounts.find(({ traces }) => Number.isInteger(traces));
  if (layout && starts[0] !== end) return layout;

  if (starts[0] >= end) throw refusal('holds headers but no traces');
  if (accounts.length === 0) {
    throw refusal('gives no sample count in its binary header or its first trace header');
  }
  const { start, traces, samples, traceBytes } = accounts[0];
  const whole = Math.floor(traces);
  const last = samplesInTraceAt(start + whole * traceBytes);
  const mayVary = samplesInTraceAt(start) === samples && last !== 0 && last !== samples;
  throw refusal(
    `is cut off inside trace ${whole + 1}${mayVary ? ', or its traces differ in length' : ''}: ` +
      `${(end - start) % traceBytes} bytes are left, and a trace of ${samples} samples takes ${traceBytes}`,
  );
}

/** The count of extended texts, where the binary header leaves it open. */
function textsUpToEndMark(file: InputFile): number {
  const mostTexts = 1000;
  for (let count = 0; count < mostTexts; count++) {
    const bytes = file.read(fileHeaderBytes + count * textBytes, textBytes);
    if (bytes.length < textBytes) break;
    if (/\(\(\s*SEG:\s*EndText/i.test(decodeText(bytes).join(''))) return count + 1;
  }
  return 0;
}
