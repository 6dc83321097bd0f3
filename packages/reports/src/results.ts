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
  status: string;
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

/** As much of `Scored` as a results file holds too. */
export interface Counted {
  metrics: Partial<Record<string, Summary>>;
  trials: { status: string }[];
}

export type ResultRow = Omit<StoredRow, 'trials'> & Scored;
export type ResultPoint = Omit<StoredPoint, 'trials'> & Scored;

export interface ResultSearch extends Omit<StoredSearch, 'points'> {
  points: ResultPoint[];
}

export interface ResultTable extends Omit<StoredTable, 'rows' | 'searches' | 'claims'> {
  data: DataSource[];
  /** The label of the rows' `at`. */
  axis?: string;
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
      part.trials.map((slot) => resultOf(store, slot)),
      table,
    ),
  });
  const rows = table.rows.map(scored);
  const searches = table.searches.map((search) => ({
    ...search,
    points: search.points.map(scored),
  }));
  const metrics = Object.fromEntries(
    Object.entries(table.metrics).filter(([name]) => !rows.every((row) => lacks(row, name))),
  );
  const sources = rows.flatMap(({ runs }) => runs.map(({ data }) => [data.digest, data] as const));
  return {
    ...table,
    metrics,
    data: [...new Map(sources).values()],
    axis: table.figures.find((figure) => figure.kind === 'trend')?.x,
    rows,
    searches,
    comparisons: compareRows(table, rows),
    claims: judgeClaims(table, rows),
  };
}

function resultOf(store: RunStore, slot: Slot): ResultTrial {
  const [run] = store.readAll(slot.runId === undefined ? [] : [slot.runId]);
  const status = run?.outcome?.status ?? 'interrupted';
  return status === 'interrupted' ? { ...slot, status: 'not run' } : { ...slot, run, status };
}

function score(trials: ResultTrial[], { metrics, generated }: StoredTable): Scored {
  const scoresOn = (metric: string) =>
    trials.flatMap(({ run, status, ...slot }, at): Score[] => {
      const value = status === 'failed' ? NaN : run?.outcome?.metrics[metric];
      return value === undefined ? [] : [{ value, ...pairingOf(slot, at, generated) }];
    });
  const finiteOn = (metric: string) =>
    scoresOn(metric)
      .map(({ value }) => value)
      .filter(Number.isFinite);
  const scores = Object.fromEntries(Object.keys(metrics).map((name) => [name, scoresOn(name)]));
  const summaries = Object.entries(metrics).map(([name, { bounds }]) => {
    const values = finiteOn(name);
    const summary = summarise(values);
    const [low, high] = bounds?.map((bound) => summarise(finiteOn(bound)).mean) ?? [];
    // A single run, or runs that all counted no error, show no spread of their own.
    const isOwn = summary.std === 0 && Number.isFinite(high - low);
    const interval = isOwn ? { low, high } : confidenceInterval(scores[name]);
    return [name, { ...summary, ...interval, values }] as const;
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

/** Whether the method has no such figure, as against having failed to give it. */
export function lacks({ metrics, trials }: Counted, metric: string): boolean {
  return !metrics[metric]?.n && trials.some(({ status }) => status === 'finished');
}

/** Every row, and every point of every search. */
export function partsOf({ rows, searches }: ResultTable): Scored[] {
  return [...rows, ...searches.flatMap(({ points }) => points)];
}
