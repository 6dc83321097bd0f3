import type { BuildOptions } from '@siglab/compute';
import type { NdArray } from '@siglab/core';
import { tf } from '../tensorflow.ts';
import { type Backend, checkBackend, compiles, defaultBackend } from './backends.ts';
import { Unsupported } from './graph.ts';
import { compiledRunner, eagerRunner, type FlatStep, type Runner } from './runners.ts';
import { trace } from './tracing.ts';
import {
  flattenArrays,
  type Flattened,
  flattenTensors,
  type FromHost,
  type OnHost,
} from './trees.ts';

/** A pure function of tensors. It leaves `state` out of its result when nothing changes. */
export type Step<State, Inputs extends unknown[], Output> = (
  state: State,
  ...inputs: Inputs
) => { state?: State; output: Output };

export interface CompileOptions {
  /** `native` by default, or `portable` where there is no C compiler. */
  backend?: Backend;
  /** All cores by default. The result does not depend on it. */
  threads?: number;
}

export interface CompiledStep<State, Inputs extends unknown[], Output> {
  /** Advances the state. The first call with each set of input shapes compiles. */
  run(...inputs: FromHost<Inputs> & unknown[]): OnHost<Output>;
  /** Like `run`, but a GPU works while the caller goes on. Fetch the output before the next step. */
  start(...inputs: FromHost<Inputs> & unknown[]): () => OnHost<Output>;
  getState(): OnHost<State>;
  setState(state: FromHost<State>): void;
  /** The backend that really runs the step. */
  readonly backend: Backend;
  dispose(): void;
}

/**
 * Holds a state and advances it with `step`. The step is traced once for each set of input shapes,
 * and then runs as one native call. If it uses an operation that the compiler lacks, it runs on
 * stock TensorFlow.js instead, with a warning that names the operation.
 */
export function compile<State, Inputs extends unknown[], Output>(
  step: Step<State, Inputs, Output>,
  initialState: NoInfer<FromHost<State>>,
  options: CompileOptions & Pick<BuildOptions, 'vectorBits'> = {},
): CompiledStep<State, Inputs, Output> {
  const { layout: stateLayout, rebuild: rebuildState, leaves } = flattenArrays(initialState);
  let backend = options.backend ?? defaultBackend();
  if (backend === 'tensorflow') checkBackend(backend);
  /** One for each layout of the inputs. The state lives in the one that ran last. */
  const variants = new Map<string, { runner: Runner; rebuildOutput: Rebuild }>();
  let holder: Pick<Runner, 'getState' | 'setState'> = stateHolder(leaves);

  const specialise = (inputs: Flattened<NdArray>) => {
    let rebuild: Rebuild;
    const rebuildInputs = inputs.rebuild;
    const flatStep: FlatStep = (state, tensors) => {
      const result = step(rebuildState(state), ...rebuildInputs<Inputs>(tensors));
      const output = flattenTensors(result.output);
      rebuild = output.rebuild;
      const next = result.state ? checked(flattenTensors(result.state), stateLayout) : state;
      return { state: next, outputs: output.leaves };
    };
    const rebuildOutput: Rebuild = (arrays) => rebuild(arrays);
    try {
      if (compiles(backend)) {
        const runner = compiledRunner(flatStep, holder.getState(), inputs.leaves, {
          ...options,
          device: backend,
        });
        return { runner, rebuildOutput };
      }
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      console.warn(`This step runs uncompiled, and slowly, because it uses ${error.message}.`);
      backend = 'eager';
    }
    return {
      runner: eagerRunner(flatStep, backend === 'tensorflow' ? backend : undefined),
      rebuildOutput,
    };
  };

  const start = (given: unknown[]) => {
    const inputs = flattenArrays(given);
    const key = inputs.layout.join();
    const variant = variants.get(key) ?? specialise(inputs);
    variants.set(key, variant);
    if (holder !== variant.runner) variant.runner.setState(holder.getState());
    holder = variant.runner;
    const fetch = variant.runner.start(inputs.leaves);
    return () => variant.rebuildOutput<OnHost<Output>>(fetch());
  };

  return {
    get backend() {
      return backend;
    },
    run: (...given) => start(given)(),
    start: (...given) => start(given),
    getState: () => rebuildState(holder.getState()),
    setState: (state) => holder.setState(checked(flattenArrays(state), stateLayout)),
    dispose() {
      for (const { runner } of variants.values()) runner.dispose();
    },
  };
}

type Rebuild = Flattened<unknown>['rebuild'];

/** Keeps the state until the first run. */
function stateHolder(initial: readonly NdArray[]): Pick<Runner, 'getState' | 'setState'> {
  const copies = (arrays: readonly NdArray[]) =>
    arrays.map(({ shape, values }) => ({ shape, values: values.slice() }));
  let state = copies(initial);
  return { getState: () => copies(state), setState: (arrays) => void (state = copies(arrays)) };
}

function checked<Leaf>({ leaves, layout }: Flattened<Leaf>, expected: readonly string[]): Leaf[] {
  for (let i = 0; i < Math.max(layout.length, expected.length); i++) {
    if (layout[i] === expected[i]) continue;
    throw new Error(
      `The state must keep its form, but ${expected[i] ?? 'nothing'} became ${layout[i] ?? 'nothing'}.`,
    );
  }
  return leaves;
}

/** Runs `work` for its shapes alone, where the compiler knows them: no value is computed. */
export function withoutComputing(work: () => void): void {
  try {
    trace(() => work());
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error;
    tf.tidy(work);
  }
}
