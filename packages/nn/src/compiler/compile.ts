import { tf } from '../tensorflow.ts';
import { type FromHost, type OnHost, toArrays, toTensors } from './trees.ts';

/** A pure function of tensors. It leaves `state` out of its result when nothing changes. */
export type Step<State, Inputs extends unknown[], Output> = (
  state: State,
  ...inputs: Inputs
) => { state?: State; output: Output };

/** `eager` is stock TensorFlow.js: slow, and the oracle for the others. */
export const backends = ['native', 'eager'] as const;
export type Backend = (typeof backends)[number];

export interface CompileOptions {
  backend?: Backend;
  /** All cores by default. The result does not depend on it. */
  threads?: number;
}

export interface CompiledStep<State, Inputs extends unknown[], Output> {
  /** Advances the state. The first call with each set of input shapes compiles. */
  run(...inputs: FromHost<Inputs> & unknown[]): OnHost<Output>;
  getState(): OnHost<State>;
  setState(state: FromHost<State>): void;
  /** The backend that really runs the step. */
  readonly backend: Backend;
  dispose(): void;
}

export function compile<State, Inputs extends unknown[], Output>(
  step: Step<State, Inputs, Output>,
  initialState: NoInfer<FromHost<State>>,
  _options: CompileOptions = {},
): CompiledStep<State, Inputs, Output> {
  let state = toTensors<State>(initialState);
  return {
    backend: 'eager',
    run(...inputs) {
      let output!: OnHost<Output>;
      state = tf.tidy(() => {
        const result = step(state, ...toTensors<Inputs>(inputs));
        output = toArrays(result.output);
        return (result.state ?? state) as tf.TensorContainer;
      }) as State;
      return output;
    },
    getState: () => toArrays(state),
    setState: (next) => void (state = toTensors<State>(next)),
    dispose() {},
  };
}

/** Runs `work` for its shapes alone: tensors are created, and no value is computed. */
export function withoutComputing(work: () => void): void {
  tf.tidy(work);
}
