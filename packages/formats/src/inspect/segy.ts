import { describeNumbers } from '../numbers.ts';
import { Header, traceFields } from '../segy/headers.ts';
import { openSegy, traceBlocks } from '../segy/read.ts';
import { levelsOf } from './levels.ts';

/** The stored values of one field of the trace headers. */
export interface FieldRange {
  readonly name: string;
  readonly byte: number;
  minimum: number;
  maximum: number;
}

export function inspectSegy(path: string) {
  const { layout, text, intervalSeconds, intervalProblem, lengthUnit } = openSegy(path);
  const ranges = Object.entries(traceFields).map(([name, field]) => ({
    field,
    range: { name, byte: field.byte, minimum: Infinity, maximum: -Infinity },
  }));
  function* valuesNotingRanges() {
    for (const { headers, values } of traceBlocks(layout)) {
      const header = new Header(headers, layout.type.bigEndian);
      for (const { field, range } of ranges) {
        for (let offset = 0; offset < headers.length; offset += layout.headerBytes) {
          const value = header.get(field, offset);
          range.minimum = Math.min(range.minimum, value);
          range.maximum = Math.max(range.maximum, value);
        }
      }
      yield values;
    }
  }
  const levels = levelsOf(valuesNotingRanges());
  return {
    sampleType: describeNumbers(layout.type),
    channels: layout.traces,
    samples: layout.samples,
    sampleRate: intervalSeconds && 1e6 / Math.round(1e6 * intervalSeconds),
    ...levels,
    intervalProblem,
    lengthUnit,
    traceFields: ranges.map(({ range }) => range).filter((range) => range.minimum || range.maximum),
    text,
  };
}
