import { digestOf, distinct, groupsOf } from '@siglab/core';
import { clamp } from '@siglab/datasets';
import { summarise } from '@siglab/statistics';
import { identityOf, type Run, RunStore } from '@siglab/tracking';
import { engineOf } from '../engine.ts';
import type { ExecutorOptions } from '../executors/executor.ts';
import { specOf } from '../runner.ts';
import { type FlatSettings, mergeSettings, valueAt } from '../settings.ts';
import { probe, type Probed } from './probe.ts';
import type { SlotRequest } from './rounds.ts';
import { choicesIn, stepsOf, storedTimings, type Timing, unlikeness, workOf } from './timings.ts';

export interface Estimate {
  /** On the clock, without any wait in a cluster's queue. */
  seconds: number;
  /** A probe ended before it saw how long its trial would be. */
  isLowerBound: boolean;
  basis: ('stored runs' | 'a short probe')[];
}

/** The trials whose steps all cost the same. */
interface Work {
  requests: SlotRequest[];
  settings: FlatSettings;
  timing?: Timing;
  /** The most alike of the works that have a timing, and how unlike they are. */
  nearest: Timing[];
  distance: number;
}

/** For each study. Past the most, only a choice that has not been timed gets a probe. */
const [leastProbes, mostProbes] = [4, 12];
/** Enough to compare the others with. */
const mostStoredCompared = 20;

/** A config takes its time from a stored run, from a probe, or else from the most alike that has one. */
export async function estimateTime(
  requests: SlotRequest[],
  mostWorkers: number,
  options: ExecutorOptions,
): Promise<Estimate> {
  const workers = clamp(requests.length, 1, mostWorkers);
  const { backend, threads: cores } = engineOf(options);
  const threads =
    options.executor === 'slurm' ? (options.cpus ?? 1) : Math.max(1, Math.floor(cores / workers));
  const storedTiming = storedTimings(options.store ?? new RunStore(), backend, threads);
  // Tables may have rows in common, which run once.
  const trials = groupsOf(requests, (request) => identityOf(specOf(request, backend))).map(
    ([first]) => first,
  );

  const estimate: Estimate = { seconds: 0, isLowerBound: false, basis: [] };
  if (trials.some(({ plan }) => storedTiming(plan))) estimate.basis.push('stored runs');
  for (const ofStudy of groupsOf(trials, ({ plan }) => plan.study.name)) {
    const works = worksOf(ofStudy, storedTiming);
    // Only a seed other than 0 shows whether a shared result is the same for all seeds.
    const probes = await probeSome(works, (request) =>
      probe({ ...request, seed: 1 }, { backend, threads, signal: options.signal }),
    );
    estimate.seconds += (trialSeconds(works, storedTiming) + cachedSeconds(probes)) / workers;
    estimate.isLowerBound ||= probes.some(({ isLowerBound }) => isLowerBound);
    if (probes.length > 0) estimate.basis = distinct([...estimate.basis, 'a short probe'] as const);
  }
  return estimate;
}

type StoredTiming = ReturnType<typeof storedTimings>;

function worksOf(trials: SlotRequest[], storedTiming: StoredTiming): Work[] {
  return groupsOf(trials, ({ plan }) => workOf('', plan.config)).map((requests) => ({
    requests,
    settings: mergeSettings(requests[0].plan.study, requests[0].plan.config),
    timing: requests.map(({ plan }) => storedTiming(plan)).find(Boolean),
    nearest: [],
    distance: Infinity,
  }));
}

/** Each probe goes to the work that is least like any that has been timed. */
async function probeSome(works: Work[], run: (request: SlotRequest) => Promise<Probed>) {
  const stored = works.filter(({ timing }) => timing);
  for (const work of stored.slice(0, mostStoredCompared)) compareWith(work, works);
  const timedChoices = new Set(stored.flatMap(({ settings }) => choicesIn(settings)));
  const isNew = ({ settings }: Work) => choicesIn(settings).some((it) => !timedChoices.has(it));
  const untimedRows = rowsIn(works) - rowsIn(stored);
  const wanted = untimedRows && clamp(untimedRows, leastProbes, mostProbes);

  const probes: Probed[] = [];
  for (;;) {
    const open = works.filter(({ timing }) => !timing).sort((a, b) => b.distance - a.distance);
    const work = open.find(isNew) ?? (probes.length < wanted ? open.at(0) : undefined);
    if (!work) return probes;
    const probed = await run(work.requests[0]);
    probes.push(probed);
    work.timing = { ...probed, steps: stepsOf(work.requests[0].plan.config) };
    compareWith(work, works);
    for (const choice of choicesIn(work.settings)) timedChoices.add(choice);
  }
}

function rowsIn(works: Work[]): number {
  return new Set(works.flatMap(({ requests }) => requests.map((it) => it.series ?? it.row))).size;
}

function compareWith({ settings, timing }: Work, works: Work[]): void {
  for (const work of works) {
    const distance = unlikeness(work.settings, settings);
    if (distance < work.distance) [work.distance, work.nearest] = [distance, []];
    if (distance === work.distance && timing) work.nearest.push(timing);
  }
}

/** A shared result is paid for by the first trial that needs it. */
function trialSeconds(works: Work[], storedTiming: StoredTiming): number {
  const paid = new Set<string>();
  let total = 0;
  for (const { requests, settings, timing, nearest } of works) {
    for (const request of requests) {
      const own = storedTiming(request.plan) ?? timing;
      const timings = own ? [own] : nearest;
      const [{ shared, steps: timedSteps }] = timings;
      const result = shared && resultOf(request, settings, shared.run);
      const owed = result && !paid.has(result) ? shared.seconds / timedSteps : 0;
      if (result) paid.add(result);
      const pace = summarise(timings.map(({ seconds, steps }) => seconds / steps)).mean;
      total += (owed + pace) * stepsOf(request.plan.config);
    }
  }
  return total;
}

/** Which copy of a shared result a trial needs, to judge by the settings among its inputs. */
function resultOf({ seed, split }: SlotRequest, settings: FlatSettings, shared: Run): string {
  const inputs = Object.entries(settings).filter(
    ([key]) => valueAt(shared.config, key.split('.')) !== undefined,
  );
  return digestOf([shared.study, inputs, shared.seed && seed, split]);
}

/** Each task once. A later probe may have found a part of it done. */
function cachedSeconds(probes: Probed[]): number {
  const tasks = groupsOf(
    probes.flatMap(({ cached }) => [...cached]),
    ([task]) => task,
  );
  return tasks.reduce((sum, all) => sum + Math.max(...all.map(([, seconds]) => seconds)), 0);
}
