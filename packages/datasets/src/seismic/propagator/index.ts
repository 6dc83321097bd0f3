/** The 2-D elastic wave equation in velocities and stresses, as a recurrent cell, with its adjoint. */
import { BadInputError } from '@siglab/core';
import { geometryOf } from './geometry.ts';
import {
  type ElasticGradient,
  type GradientOptions,
  Gradients,
  type Residual,
} from './gradients.ts';
import { Modelling, type Snapshot } from './modelling.ts';
import type { ElasticModel, ElasticSurvey, Field } from './survey.ts';

export { hasSoftSide } from './absorption.ts';
export { checkModel, checkSurvey } from './checks.ts';
export { stableStepSeconds } from './grid.ts';
export * from './survey.ts';
export { ricker } from './wavelet.ts';
export type { ElasticGradient, GradientOptions as PropagatorOptions, Residual, Snapshot };

/**
 * `wavelets` is [steps] for all sources, or [shots, sources, steps]. `shots` chooses some of the
 * survey's shots by number. Records are [shots, components, receivers, steps].
 */
export interface ElasticPropagator {
  readonly survey: ElasticSurvey;
  record(model: ElasticModel, wavelets: Field, shots?: readonly number[]): Field;
  /** The records with their P (curl-free) and S (divergence-free) parts. Pressure is all P. */
  recordParts(
    model: ElasticModel,
    wavelets: Field,
    shots?: readonly number[],
  ): { total: Field; p: Field; s: Field };
  /** One shot's fields after each of these numbers of steps, its P wave's included. */
  snapshots(
    model: ElasticModel,
    wavelets: Field,
    shot: number,
    steps: readonly number[],
  ): Snapshot[];
  /** Of any loss that is a sum over the shots. */
  gradient(
    model: ElasticModel,
    wavelets: Field,
    residualOf: Residual,
    shots?: readonly number[],
  ): ElasticGradient;
  /** Frees the memory and the threads. A later call takes them again. */
  dispose(): void;
}

/** Each kind of run is compiled when it is first asked for. */
export function elasticPropagator(
  survey: ElasticSurvey,
  options: GradientOptions = {},
): ElasticPropagator {
  const geometry = geometryOf(survey);
  if (options.memoryBytes !== undefined && !(options.memoryBytes > 0)) {
    throw new BadInputError(`memoryBytes is ${options.memoryBytes}. Use a number above 0.`);
  }
  let built: { plain?: Modelling; decoupled?: Modelling; gradients?: Gradients } = {};
  const decoupled = () => (built.decoupled ??= new Modelling(geometry, true, options));
  const chosen = (shots: readonly number[] = [...survey.shots.keys()]) =>
    numbersBelow(survey.shots.length, 'shot', shots);
  return {
    survey,
    record(model, wavelets, shots) {
      built.plain ??= new Modelling(geometry, false, options);
      return built.plain.record(model, wavelets, chosen(shots))[0];
    },
    recordParts(model, wavelets, shots) {
      const [total, p] = decoupled().record(model, wavelets, chosen(shots));
      return { total, p, s: { ...p, values: total.values.map((it, i) => it - p.values[i]) } };
    },
    snapshots: (model, wavelets, shot, steps) =>
      decoupled().snapshots(
        model,
        wavelets,
        chosen([shot])[0],
        numbersBelow(survey.steps + 1, 'step', steps),
      ),
    gradient(model, wavelets, residualOf, shots) {
      built.gradients ??= new Gradients(geometry, options);
      return built.gradients.gradient(model, wavelets, residualOf, chosen(shots));
    },
    dispose() {
      Object.values(built).forEach((it) => it.dispose());
      built = {};
    },
  };
}

function numbersBelow(count: number, what: string, numbers: readonly number[]): readonly number[] {
  const wrong = numbers.findIndex((it) => !(Number.isInteger(it) && it >= 0 && it < count));
  if (wrong < 0) return numbers;
  throw new BadInputError(
    `There is no ${what} ${numbers[wrong]}. They run from 0 to ${count - 1}.`,
  );
}
