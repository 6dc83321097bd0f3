import { setImmediate } from 'node:timers/promises';
import { BadInputError, zeros } from '@siglab/core';
import {
  dot,
  type ElasticPropagator,
  elasticPropagator,
  entriesOf,
  type Field,
  resampled,
  tracesOf,
  trustIn,
} from '@siglab/datasets';
import { engineOf, propagatorEngine } from '@siglab/experiments';
import { type Setup, shown, type SurveyOptions, waveletsOf } from './setup.ts';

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

/** Of these shots' records, away from the sources: energies, and the product of the two. */
export function compare({ survey }: Setup, recorded: Field, modelled: Field, shots: number[]) {
  const sums = { recorded: 0, modelled: 0, product: 0 };
  shots.forEach((shot, at) => {
    const trust = trustIn(survey, shot);
    const ours = tracesOf(entriesOf(modelled)[at]);
    tracesOf(entriesOf(recorded)[shot]).forEach((trace, index) => {
      if (trust[index % trust.length] < 1 || !trace.some(Boolean)) return;
      sums.recorded += dot(trace, trace);
      sums.modelled += dot(ours[index], ours[index]);
      sums.product += dot(trace, ours[index]);
    });
  });
  return sums;
}

/** Velocities cannot make up for a source of the wrong strength or sign. */
export function checkSource({ file }: Setup, sums: ReturnType<typeof compare>): void {
  const gain = Math.sqrt(sums.recorded / sums.modelled);
  const likeness = sums.product / Math.sqrt(sums.recorded * sums.modelled);
  const fault =
    gain > 4 || gain < 1 / 4
      ? `are ${shown(gain)} times as strong as the modelled ones`
      : likeness < -0.5 && `are opposite to the modelled ones (correlation ${shown(likeness)})`;
  if (!fault || file.trustsSource) return;
  throw new BadInputError(
    `The records ${fault}. Add "inversion: {estimateSource: true}" to ${file.path}, ` +
      'or give the real source.wavelet. If the source is right as it is, set estimateSource to false.',
  );
}
