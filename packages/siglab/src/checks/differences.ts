import {
  holm,
  rerunDifference,
  type Sample,
  significanceLevel,
  summarise,
} from '@siglab/statistics';
import { type Metric, type Run, statusOfRun } from '@siglab/tracking';
import { asRecorded, type RowRecord } from './records.ts';
import { type RecordedTrial, scoresIn } from './results-file.ts';
import { evidenceOf, figure } from './wording.ts';

export type Difference = RowRecord['place'] & {
  kind: 'data' | 'status' | 'bits' | 'significant';
  seed?: number;
  metric?: string;
  recorded?: number;
  current?: number;
  message: string;
};

/** A row that was run again. `runs` follows its trials, and goes on with any further seeds. */
export interface Rerun extends RowRecord {
  declared: Record<string, Metric>;
  generated: boolean;
  runs: Run[];
}

/** Without a declared least effect, a smaller share of a value than this is rounding. */
const rounding = 1e-4;

export function statusDifferences({ place, trials, runs }: Rerun): Difference[] {
  return trials.flatMap(({ seed, status }, at): Difference[] => {
    if (status === statusOfRun(runs[at])) return [];
    const now = [statusOfRun(runs[at]), runs[at].outcome?.error].filter(Boolean).join(': ');
    const message = `The trial was recorded as "${status}", and is now "${now}".`;
    return [{ ...place, kind: 'status', seed, message }];
  });
}

/** Each trial's scores and, in case the file was edited, the summaries that they should give. */
export function bitDifferences(rerun: Rerun): Difference[] {
  const differences = (
    what: string,
    metric: string,
    [recorded, current]: number[],
    seed?: number,
  ) => {
    if (recorded === current || Object.is(recorded, current)) return [];
    const message = `The ${what} is ${current}, but ${recorded} was recorded.`;
    return [{ ...rerun.place, kind: 'bits' as const, seed, metric, recorded, current, message }];
  };
  return Object.entries(rerun.metrics).flatMap(([metric, summary]) => {
    const ofTrial = ({ seed, metrics }: RecordedTrial, at: number) => {
      const scores = [metrics[metric], rerun.runs[at].outcome?.metrics[metric]];
      return differences(
        'score',
        metric,
        scores.map((score) => score ?? NaN),
        seed,
      );
    };
    const ofTrials = rerun.trials.flatMap(ofTrial);
    const now = summaryOf(rerun, metric);
    if (ofTrials.length > 0 || now.n === 0) return ofTrials;
    return (['mean', 'std', 'n'] as const).flatMap((key) =>
      differences(key, metric, [summary[key], now[key]]),
    );
  });
}

/** The metrics whose mean has moved by more than their least effect. */
export function movedMetrics(rerun: Rerun): string[] {
  return Object.keys(rerun.metrics).filter((metric) => {
    const [{ mean }, now] = [rerun.metrics[metric], summaryOf(rerun, metric)];
    const least = rerun.declared[metric]?.leastEffect || rounding * Math.abs(mean);
    return now.n > 0 && !(Math.abs(now.mean - mean) <= least);
  });
}

/** In either direction, with Holm's correction over all rows and metrics. */
export function significantDifferences(reruns: Rerun[]): Difference[] {
  const tests = reruns.flatMap((rerun) =>
    Object.entries(rerun.metrics).map(([metric, then]) => {
      const now = summaryOf(rerun, metric);
      return {
        rerun,
        metric,
        recorded: then.mean,
        current: now.mean,
        ...rerunDifference(now, {
          ...then,
          scores: scoresIn(rerun.trials, metric, rerun.generated),
        }),
      };
    }),
  );
  const corrected = holm(tests.map(({ p }) => p));
  return tests.flatMap(({ rerun, metric, recorded, current, test }, at): Difference[] => {
    const mayBeChance = test !== 'none' && corrected[at] >= significanceLevel;
    if (mayBeChance || !movedMetrics(rerun).includes(metric)) return [];
    const evidence = evidenceOf(test, corrected[at]);
    const message = `The mean is ${figure(current)}, but ${figure(recorded)} was recorded (${evidence}).`;
    return [{ ...rerun.place, kind: 'significant', metric, recorded, current, message }];
  });
}

function summaryOf({ runs, generated }: Rerun, metric: string): Sample {
  const scores = scoresIn(runs.map(asRecorded), metric, generated);
  return { ...summarise(scores.map(({ value }) => value)), scores };
}
