import { digestOf, groupsOf } from '@siglab/core';
import { summarise } from '@siglab/statistics';
import { identityOf, isGroup, type Run, RunStore } from '@siglab/tracking';
import { engineOf } from '../engine.ts';
import type { ExecutorOptions } from '../executors/executor.ts';
import { specOf } from '../runner.ts';
import { probe } from './probe.ts';
import type { SlotRequest } from './rounds.ts';

export interface Estimate {
  /** On the clock, without any wait in a cluster's queue. */
  seconds: number;
  /** A probe ended before it saw how long its trial would be. */
  isLowerBound: boolean;
  basis: ('stored runs' | 'a short probe')[];
}

type Config = Record<string, unknown>;

/** Of one trial, with the threads that it would get. */
interface Timing {
  seconds: number;
  steps: number;
}

const mostRunsRead = 2000;
/** Past the most, a row is taken to cost what the probed ones do. */
const [probesWanted, mostProbes] = [4, 12];

/** Each row takes its time from stored runs of the same configs, or else from probes of a few. */
export async function estimateTime(
  requests: SlotRequest[],
  mostWorkers: number,
  options: ExecutorOptions,
): Promise<Estimate> {
  const workers = Math.max(1, Math.min(mostWorkers, requests.length));
  const { signal } = options;
  const { backend, threads: cores } = engineOf(options);
  const threads =
    options.executor === 'slurm' ? (options.cpus ?? 1) : Math.max(1, Math.floor(cores / workers));
  const storedTiming = storedTimings(options.store ?? new RunStore(), backend, threads);
  // Tables may have rows in common, which run once.
  const trials = groupsOf(requests, (request) => identityOf(specOf(request, backend)));
  const rows = byRow(trials.map(([first]) => first));

  const estimate: Estimate = { seconds: 0, isLowerBound: false, basis: [] };
  const probed: Timing[] = [];
  const cached = new Map<string, number>();
  const shareOf = sharesOfCost();
  for (const row of rows) {
    const known = row.flatMap((request) => storedTiming(request) ?? []);
    const basis = known.length > 0 ? 'stored runs' : 'a short probe';
    if (!estimate.basis.includes(basis)) estimate.basis.push(basis);
    const wantsProbe = known.length === 0 && probed.length < mostProbes;
    for (const request of wantsProbe ? sample(row, probesWanted / rows.length) : []) {
      // Only a seed other than 0 shows whether a shared result is the same for all seeds.
      const { seconds, cachedSeconds, isLowerBound, shared } = await probe(
        { ...request, seed: 1 },
        { backend, threads, signal },
      );
      const timing = {
        seconds: shared ? seconds * shareOf(shared, row) : seconds,
        steps: stepsOf(request.plan.config),
      };
      const { name } = request.plan.study;
      cached.set(name, Math.max(cachedSeconds, cached.get(name) ?? 0));
      known.push(timing);
      probed.push(timing);
      estimate.isLowerBound ||= isLowerBound;
    }
    const typical = summarise((known.length > 0 ? known : probed).map(paceOf)).mean;
    for (const request of row) {
      const own = storedTiming(request);
      estimate.seconds += ((own ? paceOf(own) : typical) * stepsOf(request.plan.config)) / workers;
    }
  }
  for (const seconds of cached.values()) estimate.seconds += seconds / workers;
  return estimate;
}

/** What each trial of a row pays of a shared result. An earlier row may have paid for it all. */
function sharesOfCost() {
  const payers = new Map<string, SlotRequest[]>();
  return (shared: Run, row: SlotRequest[]): number => {
    const payer = payers.get(identityOf(shared)) ?? row;
    payers.set(identityOf(shared), payer);
    const copies = new Set(row.map(({ seed, split }) => digestOf([shared.seed && seed, split])));
    return payer === row ? copies.size / row.length : 0;
  };
}

function paceOf({ seconds, steps }: Timing): number {
  return seconds / steps;
}

/** A row or series of one name is taken to cost the same in all of its study's tables. */
function byRow(requests: SlotRequest[]): SlotRequest[][] {
  return groupsOf(requests, ({ plan, series, row }) =>
    JSON.stringify([plan.study.name, series ?? row]),
  );
}

/** Finds a run of the same config, of any seed, fold or code, on a budget within a factor of ten. */
function storedTimings(store: RunStore, backend: string, threads: number) {
  const timings = new Map<string, Timing[]>();
  let read = 0;
  for (const run of store.runs()) {
    if (++read > mostRunsRead) break;
    if (run.outcome?.status !== 'finished' || run.backend !== backend || run.resumedFrom) continue;
    const key = workOf(run.study, run.config);
    const timing = {
      seconds: (run.outcome.seconds * run.threads) / threads,
      steps: stepsOf(run.config),
    };
    timings.set(key, [...(timings.get(key) ?? []), timing]);
  }
  return ({ plan: { study, config } }: SlotRequest): Timing | undefined => {
    const distance = ({ steps }: Timing) => Math.abs(Math.log10(steps / stepsOf(config)));
    const near = timings.get(workOf(study.name, config))?.filter((timing) => distance(timing) <= 1);
    return near?.sort((a, b) => distance(a) - distance(b))[0];
  };
}

/** Up to `count` different configs, evenly spaced, and at least one. */
function sample(row: SlotRequest[], count: number): SlotRequest[] {
  const byWork = new Map(row.map((request) => [workOf('', request.plan.config), request]));
  const gap = Math.ceil(byWork.size / Math.max(1, Math.floor(count)));
  return [...byWork.values()].filter((_, at) => at % gap === 0);
}

/** A config, less what does not change the cost of a step. */
function workOf(study: string, config: Config): string {
  const training = isGroup(config.training) && { ...config.training, steps: 0, learningRate: 0 };
  return digestOf([study, { ...config, training }]);
}

function stepsOf({ training }: Config): number {
  return isGroup(training) && typeof training.steps === 'number' ? training.steps : 1;
}
