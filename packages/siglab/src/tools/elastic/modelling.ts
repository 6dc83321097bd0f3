import { setImmediate } from 'node:timers/promises';
import { zeros } from '@siglab/core';
import { type ElasticPropagator, elasticPropagator, type Field, resampled } from '@siglab/datasets';
import { engineOf, propagatorEngine } from '@siglab/experiments';
import { type Setup, type SurveyOptions, waveletsOf } from './setup.ts';

/** Gives a function to await after each piece of work. It shows progress, and hears Ctrl-C. */
export function progressOf({ survey, monitor, signal }: SurveyOptions) {
  const shownTask = monitor?.started(survey);
  return async (task: string, done: number, total: number) => {
    shownTask?.progress(task, done, total);
    await setImmediate();
    signal?.throwIfAborted();
  };
}

type Recorder = (propagator: ElasticPropagator, wavelets: Field, shots: number[]) => Field[];

/** The records, and with `parts` also their P and S waves: each [shots, components, receivers, samples]. */
export async function modelShots(
  setup: Setup,
  options: SurveyOptions & { parts?: boolean },
  progress: ReturnType<typeof progressOf>,
  shots = [...setup.survey.shots.keys()],
): Promise<Field[]> {
  const { survey, modelling, model, file } = setup;
  const engine = propagatorEngine({ engine: engineOf(options) });
  const record: Recorder = (propagator, wavelets, some) => {
    if (!options.parts) return [propagator.record(model, wavelets, some)];
    const { total, p, s } = propagator.recordParts(model, wavelets, some);
    return [total, p, s];
  };
  const wavelets = waveletsOf(setup, modelling);
  const shape = [shots.length, survey.components.length, survey.shots[0].receivers.length];
  const results: Field[] = [];
  const memoryBytes = 1e9 * file.memoryGb;
  const propagator = elasticPropagator({ ...survey, ...modelling }, { ...engine, memoryBytes });
  const batch = engine.backend === 'cuda' ? shots.length : engine.threads;
  try {
    for (let first = 0; first < shots.length; first += batch) {
      await progress('modelling shots', first, shots.length);
      record(propagator, wavelets, shots.slice(first, first + batch)).forEach((records, at) => {
        const { values } = resampled(records, modelling.stepSeconds, survey);
        results[at] ??= zeros([...shape, survey.steps]);
        results[at].values.set(values, (first * results[at].values.length) / shots.length);
      });
    }
  } finally {
    propagator.dispose();
  }
  return results;
}
