import { toFigures } from '@siglab/core';

export interface OutputFlags {
  json?: boolean;
}

/** All that a command writes to standard output. */
export function print({ json }: OutputFlags, document: object, text: string): void {
  process.stdout.write(`${json ? JSON.stringify(document, null, 2) : text}\n`);
}

export const percent = (share: number) => `${toFigures(100 * share, 3)}%`;
