import { summarise, type Summary } from '@siglab/statistics';
import type { DataSource, Reproduction, Run, RunStore, StoredTable } from '@siglab/tracking';

export interface ResultRow {
  name: string;
  note?: string;
  runs: Run[];
  /** Over the runs that finished. */
  metrics: Record<string, Summary & { values: number[] }>;
  failures: Run[];
}

export interface ResultTable extends Omit<StoredTable, 'rows'> {
  data: DataSource[];
  rows: ResultRow[];
}

export interface Results extends Omit<Reproduction, 'tables'> {
  tables: ResultTable[];
}

/** Fills the tables in from their stored runs. */
export function collectResults(store: RunStore, reproduction: Reproduction): Results {
  return {
    ...reproduction,
    tables: reproduction.tables.map((table) => collectTable(store, table)),
  };
}

function collectTable(store: RunStore, table: StoredTable): ResultTable {
  const rows = table.rows.map(({ runIds, ...row }) => {
    const runs = runIds.map((id) => store.read(id));
    const scores = runs.filter(isFinished).map(({ outcome }) => outcome?.metrics ?? {});
    const metrics = Object.keys(table.metrics).map((name) => {
      const values = scores.map((score) => score[name]);
      return [name, { ...summarise(values), values }] as const;
    });
    const failures = runs.filter((run) => !isFinished(run));
    return { ...row, runs, metrics: Object.fromEntries(metrics), failures };
  });
  const sources = rows.flatMap(({ runs }) => runs.map(({ data }) => [data.digest, data] as const));
  return { ...table, data: [...new Map(sources).values()], rows };
}

function isFinished(run: Run): boolean {
  return run.outcome?.status === 'finished';
}

export function distinct<Item>(items: Item[]): Item[] {
  return [...new Set(items)];
}
