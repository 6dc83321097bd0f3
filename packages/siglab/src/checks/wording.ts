import { toFigures } from '@siglab/core';
import type { Difference } from '@siglab/statistics';

/** Says how the data differs, in words that do not blame the method. */
export function otherData(recorded: string, current: string): string {
  return recorded === current
    ? `The data is different: "${recorded}" has changed since the result was recorded.`
    : `The data is different: the result is on "${recorded}", but this is "${current}".`;
}

/** To four figures. */
export function figure(value: number): string {
  return String(toFigures(value, 4));
}

export function evidenceOf(test: Difference['test'], p: number): string {
  return test === 'none' ? 'too few runs for a test' : `p = ${p.toPrecision(2)}`;
}
