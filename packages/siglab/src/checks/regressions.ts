import { findRegressions, type Regression, type RegressionCheck } from '@siglab/statistics';
import { type Recorded, type RecordedRow, type RecordedTable, scoresIn } from './results-file.ts';
import { evidenceOf, figure, otherData } from './wording.ts';

/** What the gate found for a table, a row or one of its metrics. */
export interface Finding {
  study: string;
  table: string;
  row?: string;
  metric?: string;
  outcome: 'passed' | 'worse' | 'missing' | 'failed' | 'other data';
  message: string;
}

type Place = Omit<Finding, 'outcome' | 'message'>;

/** Holds each committed result against tonight's. Whatever cannot be compared fails. */
export function compareResults(reference: Recorded, current: readonly RecordedTable[]): Finding[] {
  const findings: Finding[] = [];
  const checks: (RegressionCheck & { place: Place })[] = [];
  for (const table of reference.tables) {
    const place = { study: table.study, table: table.id };
    const now = current.find(({ study, id }) => study === table.study && id === table.id);
    const changed = now ? otherDataIn(table, now) : [];
    findings.push(...changed);
    if (changed.length > 0) continue;
    findings.push(...(now?.rows ?? []).flatMap((row) => unfinished(place, row, table)));
    for (const row of table.rows) {
      const rerun = now?.rows.find(({ name }) => name === row.name);
      for (const { metric, ...standard } of standardsOf(table)) {
        if (!(metric in row.metrics)) continue;
        const sampleOf = ({ metrics, trials }: RecordedRow) =>
          metrics[metric] && {
            ...metrics[metric],
            scores: scoresIn(trials, metric, table.generated),
          };
        checks.push({
          place: { ...place, row: row.name, metric },
          current: rerun && sampleOf(rerun),
          reference: sampleOf(row),
          ...standard,
        });
      }
    }
  }
  const judged = findRegressions(checks).map((regression, at) => ({
    ...checks[at].place,
    outcome: regression.outcome,
    message: describe(checks[at], regression),
  }));
  return [...findings, ...judged];
}

export function otherDataIn(
  { study, id, data, dataDigests }: RecordedTable,
  now: Pick<RecordedTable, 'data' | 'dataDigests'>,
): Finding[] {
  if (now.dataDigests.every((digest) => dataDigests.includes(digest))) return [];
  return [{ study, table: id, outcome: 'other data', message: otherData(data, now.data) }];
}

/**
 * The metrics that are judged, by the committed file, so that a change cannot loosen the gate that
 * it must pass. A time depends on the machine and its load more than on the code.
 */
export function standardsOf({ metrics }: RecordedTable) {
  return Object.entries(metrics).flatMap(([metric, { better, leastEffect, timed }]) =>
    timed || leastEffect === undefined ? [] : { metric, better, leastEffect },
  );
}

/** A mean over the seeds that survived could hide the ones that did not. */
function unfinished(place: Place, row: RecordedRow, reference: RecordedTable): Finding[] {
  const at = { ...place, row: row.name };
  const [failure] = row.failures;
  if (failure) {
    return [{ ...at, outcome: 'failed', message: `Seed ${failure.seed} ${failure.status}` }];
  }
  const committed = reference.rows.find(({ name }) => name === row.name)?.trials ?? [];
  const wanted = Math.max(committed.length, row.trials.length);
  const finished = row.trials.filter(({ status }) => status === 'finished').length;
  const message = `Only ${finished} of ${wanted} trials finished.`;
  return finished < wanted ? [{ ...at, outcome: 'missing', message }] : [];
}

function describe(check: RegressionCheck, { outcome, effect, correctedP, test }: Regression) {
  const { current, reference, leastEffect } = check;
  if (!current || outcome === 'missing') {
    const side = Number.isFinite(reference.mean + reference.std) ? 'new' : 'committed';
    return `The ${side} result is absent or NaN.`;
  }
  const [now, then] = [current, reference].map(
    ({ mean, std }) => `${figure(mean)} ± ${figure(std)}`,
  );
  const evidence = evidenceOf(test, correctedP);
  return `${now} against ${then}, a change of ${figure(effect)} (least effect ${leastEffect}; ${evidence}).`;
}
