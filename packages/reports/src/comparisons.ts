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
  series?: string;
  at?: number;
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
export function compareRows(table: StoredTable, rows: Row[]): Comparison[] {
  const pairs = pairsOf(rows, table.baseline);
  const contests = Object.entries(table.metrics).flatMap(([metric, { better }]) =>
    pairs
      .filter((pair) => pair.every((row) => has(row, metric)))
      .map(([row, other]) => ({
        names: { row: row.name, baseline: other.name, metric },
        method: row.scores[metric],
        baseline: other.scores[metric],
        better,
      })),
  );
  return judge(contests, table).map(({ verdict, ...judgement }, at) => ({
    ...contests[at].names,
    ...judgement,
    outcome: outcomeOf({ verdict, ...judgement }),
  }));
}

function outcomeOf({ verdict, test, effect, correctedP }: Judgement): Comparison['outcome'] {
  if (verdict !== 'not supported') return verdict === 'supported' ? 'better' : 'unclear';
  const differs = test === 'none' ? effect !== 0 : correctedP < significanceLevel;
  return differs ? 'worse' : 'equal';
}

/** A table's claims are a family of their own, as they were stated before any run. */
export function judgeClaims(table: StoredTable, rows: Row[]): ClaimResult[] {
  const stated = Object.entries(table.claims).map(([id, claim]) => ({ id, ...claim }));
  const contests = stated.map(({ better, than, on }) => {
    const [method, baseline] = sidesOf(rows, [better, than], on);
    return { ...table.metrics[on], method, baseline };
  });
  return judge(contests, table).map((judgement, at) => ({ ...stated[at], ...judgement }));
}

/** Each row with the baseline or, if that is a series, with its row at the same point. */
function pairsOf(rows: Row[], baseline: string): Row[][] {
  const named = rows.find(({ name }) => name === baseline);
  const pairs = rows.flatMap((row) => {
    const reference = named ?? rows.find(({ series, at }) => series === baseline && at === row.at);
    return reference && reference !== row ? [[row, reference]] : [];
  });
  return named ? [...pairs, ...mainEffects(rows, named)] : pairs;
}

/** A row with no result, as it has failed or not run yet, is still listed. */
function has({ scores }: Row, metric: string): boolean {
  const hasResult = (all: Score[]) => all.some(({ value }) => Number.isFinite(value));
  return hasResult(scores[metric]) || !Object.values(scores).some(hasResult);
}

/** A series gives one score for each seed, its mean over the points that the other side has too. */
function sidesOf(rows: Row[], names: string[], metric: string): Score[][] {
  const sides = names.map((wanted) => {
    const named = rows.filter(({ name }) => name === wanted);
    return named.length > 0 ? named : rows.filter(({ series }) => series === wanted);
  });
  const isMatched = (row: Row) =>
    sides.every((side) => side.some(({ at }) => at === row.at || at === undefined));
  return sides.map((side, index) => {
    if (side[0].name === names[index]) return side[0].scores[metric];
    const matched = side.filter(isMatched);
    return matched.length > 0 ? average(names[index], matched).scores[metric] : [];
  });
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
