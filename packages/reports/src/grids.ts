// A table's figures, laid out once for the terminal, the page, the exports and the docs.
import { distinct, groupsOf } from '@siglab/core';
import type { Metric, StoredRow } from '@siglab/tracking';
import { decimalsFor, formatSummary } from './numbers.ts';
import { type Counted, lacks } from './results.ts';

/** A header and its rows. The first `names` columns are words, and the others numbers. */
export interface Grid {
  names: number;
  lines: string[][];
}

/** What both stored runs and a results file give. */
export interface Tabulated {
  metrics: Record<string, Metric>;
  /** The label of the rows' `at`. */
  axis?: string;
  rows: (Counted & Pick<StoredRow, 'name' | 'series' | 'at' | 'published'>)[];
}

export const publishedMark = ' (published)';
const nothing = '–';

export function headingOf({ label, better }: Metric): string {
  return `${label}\u00a0${better === 'higher' ? '↑' : '↓'}`;
}

/** One grid of rows by metrics or, for series against a setting, one grid for each metric. */
export function gridsOf(table: Tabulated): Grid[] {
  const { rows } = table;
  const isSweep = rows.every(
    ({ series, at, published }) => series && at !== undefined && !published,
  );
  const places = distinct(rows.map(({ series, at }) => JSON.stringify([series, at])));
  const isWide =
    isSweep &&
    places.length === rows.length &&
    distinct(rows.map(({ series }) => series)).length > 1;
  return isWide
    ? Object.keys(table.metrics).map((metric) => bySeries(table, metric))
    : [byRow(table)];
}

/** The paper's figures stand under ours. */
function byRow({ metrics, rows }: Tabulated): Grid {
  const names = Object.keys(metrics);
  const cells = scoreCells(rows, names);
  const lines = rows.flatMap(({ name, published }, at) => {
    const ours = [name, ...cells[at]];
    if (!published) return [ours];
    const figures = names.map((metric) => `${published[metric] ?? nothing}`);
    return [ours, [name + publishedMark, ...figures, nothing]];
  });
  return {
    names: 1,
    lines: [['method', ...Object.values(metrics).map(headingOf), 'runs'], ...lines],
  };
}

function bySeries({ metrics, axis, rows: all }: Tabulated, metric: string): Grid {
  const rows = all.filter((row) => !lacks(row, metric));
  const cells = scoreCells(rows, [metric]).map(([score, runs]) =>
    runs.includes(' of ') ? `${score} (${runs})` : score,
  );
  const places = distinct(rows.map(({ at = 0 }) => at)).sort((a, b) => a - b);
  const lines = groupsOf(rows, ({ series }) => series).map(([{ series = '' }]) => [
    series,
    ...places.map(
      (at) => cells[rows.findIndex((row) => row.series === series && row.at === at)] ?? nothing,
    ),
  ]);
  const corner = `${headingOf(metrics[metric])}${axis ? ` at ${axis}` : ''}`;
  return { names: 1, lines: [[corner, ...places.map(String)], ...lines] };
}

/** For each part, its mean and spread on each metric, and then its number of runs. */
export function scoreCells(parts: Counted[], metrics: string[]): string[][] {
  const decimals = metrics.map((name) =>
    decimalsFor(parts.map((part) => part.metrics[name]?.mean ?? NaN)),
  );
  return parts.map(({ metrics: summaries, trials }) => {
    const count = (wanted: string) => trials.filter(({ status }) => status === wanted).length;
    const finished = count('finished');
    const absent = finished ? nothing : count('not run') && !count('failed') ? 'not run' : 'failed';
    return [
      ...metrics.map((name, at) =>
        summaries[name]?.n ? formatSummary(summaries[name], decimals[at]) : absent,
      ),
      finished < trials.length ? `${finished} of ${trials.length}` : `${finished}`,
    ];
  });
}
