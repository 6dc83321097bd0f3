import {
  confidenceInterval,
  type Interval,
  type Score,
  summarise,
  type Summary,
} from '@siglab/statistics';
import type {
  Campaign,
  DataSource,
  Run,
  RunStore,
  Slot,
  StoredPoint,
  StoredRow,
  StoredSearch,
  StoredTable,
} from '@siglab/tracking';
import { type ClaimResult, type Comparison, compareRows, judgeClaims } from './comparisons.ts';

/** Without a run, it has not ended yet, or its run was deleted. */
export interface ResultTrial extends Slot {
  run?: Run;
}

/** The trials of one config. */
export interface Scored {
  trials: ResultTrial[];
  /** Those that finished or failed. */
  runs: Run[];
  failures: Run[];
  /** Over the runs that finished, with the 95% interval of the mean. */
  metrics: Record<string, Summary & Interval & { values: number[] }>;
  /** Of `runs`, by metric, as the paired tests take them. */
  scores: Record<string, Score[]>;
}

export type ResultRow = Omit<StoredRow, 'trials'> & Scored;
export type ResultPoint = Omit<StoredPoint, 'trials'> & Scored;

export interface ResultSearch extends Omit<StoredSearch, 'points'> {
  points: ResultPoint[];
}

export interface ResultTable extends Omit<StoredTable, 'rows' | 'searches' | 'claims'> {
  data: DataSource[];
  rows: ResultRow[];
  searches: ResultSearch[];
  comparisons: Comparison[];
  claims: ClaimResult[];
}

export interface Results extends Omit<Campaign, 'tables'> {
  tables: ResultTable[];
}

/** Fills the tables in from their stored runs, and tests their differences. */
export function collectResults(store: RunStore, campaign: Campaign): Results {
  return { ...campaign, tables: campaign.tables.map((table) => collectTable(store, table)) };
}

function collectTable(store: RunStore, table: StoredTable): ResultTable {
  const scored = <Part extends { trials: Slot[] }>(part: Part) => ({
    ...part,
    ...score(
      part.trials.map((slot) => ({ ...slot, run: endedRun(store, slot) })),
      table,
    ),
  });
  const rows = table.rows.map(scored);
  const searches = table.searches.map((search) => ({
    ...search,
    points: search.points.map(scored),
  }));
  const sources = rows.flatMap(({ runs }) => runs.map(({ data }) => [data.digest, data] as const));
  return {
    ...table,
    data: [...new Map(sources).values()],
    rows,
    searches,
    comparisons: compareRows(table, rows),
    claims: judgeClaims(table, rows),
  };
}

function endedRun(store: RunStore, { runId }: Slot): Run | undefined {
  const [run] = store.readAll(runId === undefined ? [] : [runId]);
  return run?.outcome && run.outcome.status !== 'interrupted' ? run : undefined;
}

function score(trials: ResultTrial[], { metrics, generated }: StoredTable): Scored {
  const scoresOn = (metric: string) =>
    trials.flatMap(({ run, ...slot }, at): Score[] => {
      if (!run) return [];
      const value = run.outcome?.status === 'finished' ? run.outcome.metrics[metric] : NaN;
      return [{ value, ...pairingOf(slot, at, generated) }];
    });
  const scores = Object.fromEntries(Object.keys(metrics).map((name) => [name, scoresOn(name)]));
  const summaries = Object.entries(scores).map(([name, all]) => {
    const values = all.map(({ value }) => value).filter(Number.isFinite);
    return [name, { ...summarise(values), ...confidenceInterval(all), values }] as const;
  });
  const runs = trials.flatMap(({ run }) => run ?? []);
  const failures = runs.filter(({ outcome }) => outcome?.status !== 'finished');
  return { trials, runs, failures, metrics: Object.fromEntries(summaries), scores };
}

/** What pairs a row's trial with another's. Generated folds share no data, so each counts as a seed. */
export function pairingOf(
  { seed, split }: Slot,
  at: number,
  generated: boolean,
): Omit<Score, 'value'> {
  return generated ? { seed: at } : { seed, fold: (split?.inner ?? split?.outer)?.index };
}

/** Every row, and every point of every search. */
export function partsOf({ rows, searches }: ResultTable): Scored[] {
  return [...rows, ...searches.flatMap(({ points }) => points)];
}

export function distinct<Item>(items: Item[]): Item[] {
  return [...new Set(items)];
}
