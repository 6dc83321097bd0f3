import type { TablesOptions } from '@siglab/experiments';
import { toDocument, toText } from '@siglab/reports';
import { reproduce } from '../reproduce.ts';
import { type OutputFlags, print } from './output.ts';
import { supervise } from './supervise.ts';
import { type SettingFlags, userSettings } from './user-settings.ts';

type Flags = OutputFlags & SettingFlags & TablesOptions & { study?: string[] };

export async function reproduceStudies(flags: Flags): Promise<void> {
  const options = { ...flags, settings: userSettings(flags) };
  const { report, ...results } = await supervise((watch) =>
    reproduce(flags.study, { ...options, ...watch }),
  );
  const document = toDocument(results);
  print(flags, { report, ...document }, `\n${toText(results)}\n\nReport: ${report}`);

  // The text has these in its tables, where someone who pipes the JSON away would miss them.
  const notes = new Set(document.tables.flatMap(({ dataNotes }) => dataNotes));
  if (flags.json) for (const note of notes) console.error(note);

  const failures = results.tables.flatMap(({ rows }) => rows.flatMap((row) => row.failures));
  if (failures.length > 0) {
    throw new Error(`${failures.length} of the trials failed. The tables say which, and why.`);
  }
}
