/** Which of a table's rows, or series of rows, are set against which. */
import type { Claim } from '@siglab/tracking';
import { choose } from '../choices.ts';
import type { Study } from '../study.ts';

interface Named {
  name: string;
  series?: string;
}

function sidesIn(rows: Named[]): string[] {
  return [...new Set([...rows.map(({ name }) => name), ...seriesIn(rows)])];
}

function seriesIn(rows: Named[]): string[] {
  return [...new Set(rows.flatMap(({ series }) => series ?? []))];
}

/** The declared one may not be among the rows that were asked for. */
export function baselineOf(rows: Named[], declared?: string, wanted?: string): string {
  const [sides, series] = [sidesIn(rows), seriesIn(rows)];
  const first = series.length > 1 ? series[0] : sides[0];
  return choose('baseline row', wanted ?? sides.find((side) => side === declared) ?? first, sides);
}

/** Those that these rows can test. */
export function claimsAbout(
  rows: Named[],
  claims: Record<string, Claim>,
  { tables }: Study,
  metrics: string[],
): Record<string, Claim> {
  const declared = Object.values(tables).flatMap((table) => Object.entries(table.rows));
  const known = sidesIn(declared.map(([name, { series }]) => ({ name, series })));
  const testable = Object.entries(claims).filter(([id, { better, than, on }]) => {
    choose(`metric for claim "${id}" named`, on, metrics);
    const sides = [better, than].map((side) => choose(`row for claim "${id}" named`, side, known));
    return sides.every((side) => sidesIn(rows).includes(side));
  });
  return Object.fromEntries(testable);
}
