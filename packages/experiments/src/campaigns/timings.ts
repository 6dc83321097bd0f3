/** What a trial is known to cost, and which timings speak for a config that has none. */
import { isDeepStrictEqual } from 'node:util';
import { digestOf, getOrMake } from '@siglab/core';
import { isGroup, type Run, type RunStore } from '@siglab/tracking';
import type { Plan } from '../plan.ts';
import type { FlatSettings } from '../settings.ts';

type Config = Plan['config'];

/** Of one trial, with the threads that it would get. */
export interface Timing {
  seconds: number;
  steps: number;
  /** Besides those, a result that trials share. */
  shared?: { run: Run; seconds: number };
}

const mostRunsRead = 2000;

/** Finds a run of the same config, of any seed, fold or code, on a budget within a factor of ten. */
export function storedTimings(store: RunStore, backend: string, threads: number) {
  const timings = new Map<string, Timing[]>();
  let read = 0;
  for (const run of store.runs()) {
    if (++read > mostRunsRead) break;
    if (run.outcome?.status !== 'finished' || run.backend !== backend || run.resumedFrom) continue;
    getOrMake(timings, workOf(run.study, run.config), () => []).push({
      seconds: (run.outcome.seconds * run.threads) / threads,
      steps: stepsOf(run.config),
    });
  }
  return ({ study, config }: Plan): Timing | undefined => {
    const distance = ({ steps }: Timing) => Math.abs(Math.log10(steps / stepsOf(config)));
    const near = timings.get(workOf(study.name, config))?.filter((timing) => distance(timing) <= 1);
    return near?.sort((a, b) => distance(a) - distance(b))[0];
  };
}

/** A config, less what does not change the cost of a step. */
export function workOf(study: string, config: Config): string {
  const training = isGroup(config.training) && { ...config.training, steps: 0, learningRate: 0 };
  return digestOf([study, { ...config, training }]);
}

export function stepsOf({ training }: Config): number {
  return isGroup(training) && typeof training.steps === 'number' ? training.steps : 1;
}

/** The settings that name a choice, such as of a method, as `key=value`. */
export function choicesIn(settings: FlatSettings): string[] {
  return Object.keys(settings)
    .filter((key) => typeof settings[key] === 'string')
    .map((key) => `${key}=${settings[key]}`);
}

/** How many settings differ. Another choice tends to move the cost far more than another number. */
export function unlikeness(a: FlatSettings, b: FlatSettings): number {
  return Object.keys({ ...a, ...b })
    .filter((key) => !isDeepStrictEqual(a[key], b[key]))
    .reduce((sum, key) => sum + (typeof a[key] === 'string' ? 10 : 1), 0);
}
