import { distinct, type Results } from './results.ts';
import { dataNameOf, dataNotesOf, statusOf } from './wording.ts';

/** What `reproduce --json` prints. */
export function toDocument({ profile, overrides, tables }: Results) {
  const [{ backend, threads, code, machine }] = tables[0].rows[0].runs;
  return {
    version: 1,
    profile,
    overrides,
    backend,
    threads,
    code,
    machine,
    tables: tables.map((table) => ({
      study: table.study,
      id: table.id,
      title: table.title,
      data: dataNameOf(table),
      dataNotes: dataNotesOf(table),
      dataDigests: distinct(table.data.map(({ digest }) => digest)),
      rows: table.rows.map(({ name, note, metrics, runs, failures }) => ({
        name,
        note,
        metrics,
        seeds: runs.map(({ seed }) => seed),
        failures: failures.map((run) => ({ seed: run.seed, status: statusOf(run) })),
      })),
    })),
    claims: [],
  };
}
