import { runTables, studies, type Study, type TablesOptions } from '@siglab/experiments';
import { collectResults, type Results, toPage } from '@siglab/reports';
import { RunStore } from '@siglab/tracking';
import { loadStudy } from './own-studies/load.ts';

/** Fills in the tables of these studies, or of all, and writes a report. `report` is its path. */
export async function reproduce(
  chosen: readonly (string | Study)[] = [],
  { store = new RunStore(), ...options }: TablesOptions = {},
): Promise<Results & { report: string }> {
  const wanted = await Promise.all(
    [...new Set(chosen.length > 0 ? chosen : studies)].map(loadStudy),
  );
  const reproduction = await runTables(wanted, { ...options, store });
  const results = collectResults(store, reproduction);
  return { ...results, report: store.saveReport(reproduction, await toPage(store, results)) };
}
