// What a report says of the tables that it lacks, and how to get any table.
import type { OmittedTable, StoredTable } from '@siglab/tracking';
import type { Results } from './results.ts';

/** The command that gives one table again. */
export function commandFor(
  { kind, profile, backend, spec, overrides }: Results,
  { study, studyFile = study, id }: Pick<StoredTable, 'study' | 'studyFile' | 'id'>,
): string {
  const counts = ['seeds', 'folds'].flatMap((name) =>
    spec[name] ? [`--${name}`, `${spec[name]}`] : [],
  );
  const settings = Object.entries(overrides).map(
    ([key, value]) => `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  const words = [
    ...['siglab', kind, studyFile, '--table', id, '--profile', profile, ...counts],
    ...(backend === 'native' ? [] : ['--backend', backend]),
    ...(settings.length > 0 ? ['--set', ...settings] : []),
  ];
  return words
    .map((word) => (/^[\w+=./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
}

/** `command` gets the data of a skipped table, and runs any other. */
export function omissionOf(results: Results, table: OmittedTable) {
  return table.missing
    ? { status: 'skipped', ...table.missing }
    : {
        status: 'not run',
        reason: `It is not in the ${results.profile} profile.`,
        command: commandFor(results, table),
      };
}
