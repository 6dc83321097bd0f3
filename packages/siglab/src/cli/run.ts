import type { TrialOptions } from '@siglab/experiments';
import { run } from '../run.ts';
import { type OutputFlags, print } from './output.ts';
import { supervise } from './supervise.ts';
import { type SettingFlags, userSettings } from './user-settings.ts';

type Flags = OutputFlags & SettingFlags & TrialOptions & { study: string };

export async function runStudy(flags: Flags): Promise<void> {
  const options = { ...flags, settings: userSettings(flags) };
  const { id, data, outcome, model } = await supervise((watch) =>
    run(flags.study, { ...options, ...watch }),
  );
  const { status, error, metrics = {} } = outcome ?? {};
  if (status !== 'finished') process.exitCode = 1;
  if (outcome?.stack) console.error(`\`siglab runs show ${id}\` has the stack.`);
  if (data.note) console.error(data.note);

  const lines = [
    `Run ${id} ${status}`,
    `Data: ${data.name}`,
    ...Object.entries(metrics).map(([name, value]) => `${name}: ${value.toPrecision(4)}`),
    ...(model ? [`Model: ${model}`] : []),
  ];
  const document = { runId: id, status, error, data: data.name, metrics, model: model ?? null };
  print(flags, document, lines.join('\n'));
}
