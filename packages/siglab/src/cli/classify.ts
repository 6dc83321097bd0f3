import { aligned } from '@siglab/reports';
import { classify, type ClassifyOptions } from '../tools/classify.ts';
import { type OutputFlags, print } from './output.ts';
import { supervise } from './supervise.ts';

export async function classifyFiles(flags: OutputFlags & ClassifyOptions): Promise<void> {
  const result = await supervise((watch) => classify({ ...flags, ...watch }));
  const { classes, recordings, skipped, data } = result;
  for (const { reason } of skipped) console.error(`Skipped: ${reason}`);
  const lines = recordings.map(({ file, class: name, probabilities }) => [
    file,
    name,
    ...classes.map((one) => probabilities[one].toFixed(2)),
  ]);
  const table = aligned({ names: 2, lines: [['file', 'class', ...classes], ...lines] });
  print(flags, result, `${table.join('\n')}\n\nTrained on: ${data}`);
}
