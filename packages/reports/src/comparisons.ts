import {
  judge,
  type Judgement,
  type Score,
  significanceLevel,
  summarise,
} from '@siglab/statistics';
import type { Claim, StoredTable } from '@siglab/tracking';

interface Row {
  name: string;
  levels?: Record<string, string>;
  scores: Record<string, Score[]>;
}

/** `effect` is the row less the baseline. A factor's level stands for all the rows that have it. */
export interface Comparison extends Omit<Judgement, 'verdict'> {
  row: string;
  baseline: string;
  metric: string;
  outcome: 'better' | 'worse' | 'equal' | 'unclear';
}

export type ClaimResult = Claim & Judgement & { id: string };

/** All of a table's comparisons are one family for Holm's correction. */
export function compareRows({ metrics, baseline }: StoredTable, rows: Row[]): Comparison[] {
  const reference = rowNamed(rows, baseline);
  const pairs = [
    ...rows.filter((row) => row !== reference).map((row) => [row, reference]),
    ...mainEffects(rows, reference),
  ];
  const contests = Object.entries(metrics).flatMap(([metric, { better }]) =>
    pairs.map(([row, other]) => ({
      names: { row: row.name, baseline: other.name, metric },
      method: row.scores[metric],
      baseline: other.scores[metric],
      better,
    })),
  );
  return judge(contests).map(({ verdict, ...judgement }, at) => {
    const refuted = judgement.correctedP < significanceLevel ? 'worse' : 'equal';
    const outcomes = {
      supported: 'better',
      'not supported': refuted,
      inconclusive: 'unclear',
    } as const;
    return { ...contests[at].names, ...judgement, outcome: outcomes[verdict] };
  });
}

/** A table's claims are a family of their own, as they were stated before any run. */
export function judgeClaims({ metrics, claims }: StoredTable, rows: Row[]): ClaimResult[] {
  const stated = Object.entries(claims).map(([id, claim]) => ({ id, ...claim }));
  const contests = stated.map(({ better, than, on }) => ({
    ...metrics[on],
    method: rowNamed(rows, better).scores[on],
    baseline: rowNamed(rows, than).scores[on],
  }));
  return judge(contests).map((judgement, at) => ({ ...stated[at], ...judgement }));
}

function rowNamed(rows: Row[], wanted: string): Row {
  return rows[rows.findIndex(({ name }) => name === wanted)];
}

/** Each level of a factor against the baseline's, averaged over the other factors. */
function mainEffects(rows: Row[], { levels = {} }: Row): Row[][] {
  if (Object.keys(levels).length < 2) return [];
  return Object.entries(levels).flatMap(([factor, first]) => {
    const pooled = (level?: string) =>
      average(
        `${factor} = ${level}, on average`,
        rows.filter((row) => row.levels?.[factor] === level),
      );
    const others = new Set(
      rows.map((row) => row.levels?.[factor]).filter((level) => level !== first),
    );
    return [...others].map((level) => [pooled(level), pooled(first)]);
  });
}

/** Over the seeds and folds that every row has run. */
function average(name: string, rows: Row[]): Row {
  const averaged = (metric: string) =>
    rows[0].scores[metric].flatMap(({ seed, fold }) => {
      const values = rows.flatMap(
        ({ scores }) =>
          scores[metric].find((one) => one.seed === seed && one.fold === fold)?.value ?? [],
      );
      return values.length === rows.length ? { seed, fold, value: summarise(values).mean } : [];
    });
  const metrics = Object.keys(rows[0].scores);
  return { name, scores: Object.fromEntries(metrics.map((metric) => [metric, averaged(metric)])) };
}
