import { separateDigits, type SeparateDigitsOptions } from '../tools/separate-digits.ts';
import { type OutputFlags, print } from './output.ts';
import { supervise } from './supervise.ts';

export async function separateDigitsFile(
  flags: OutputFlags & SeparateDigitsOptions,
): Promise<void> {
  const result = await supervise((watch) =>
    separateDigits({ ...flags, ...watch, notify: console.error }),
  );
  const lines = [
    ...result.outputs.map((output) => `Wrote ${output}`),
    `Model: ${result.model}`,
    `Trained on: ${result.data}`,
  ];
  print(flags, result, lines.join('\n'));
}
