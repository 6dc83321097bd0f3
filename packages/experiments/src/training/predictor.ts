import { setImmediate } from 'node:timers/promises';
import { type NdArray, sizeOf, zeros } from '@siglab/core';
import {
  apply,
  compile,
  type CompiledStep,
  type CompileOptions,
  type Model,
  type OnHost,
  type tf,
  type Weights,
} from '@siglab/nn';

type Examples = NdArray<Float32Array>;

/** Runs a network over any number of examples, a batch at a time, and compiles it once. */
export class Predictor<R extends tf.Rank> {
  private compiled?: CompiledStep<Weights, [tf.Tensor], tf.Tensor[]>;

  /** The network's input and each of its outputs have the examples on their first axis. */
  constructor(
    private readonly network: Model<tf.Tensor<R>, tf.Tensor | tf.Tensor[]>,
    private readonly options: CompileOptions & { batch: number; signal?: AbortSignal },
  ) {}

  async predict(weights: OnHost<Weights>, input: Examples): Promise<Examples[]> {
    const { batch, signal, ...engine } = this.options;
    const step = (state: Weights, x: tf.Tensor) => ({
      output: [apply(this.network, state, x.reshape<tf.Tensor<R>>(x.shape)).output].flat(),
    });
    this.compiled ??= compile(step, weights, engine);
    this.compiled.setState(weights);

    const [count, ...exampleShape] = input.shape;
    const size = sizeOf(exampleShape);
    // The last batch is filled up with earlier examples, since a shorter one would compile again.
    const chunk = zeros([Math.min(batch, count), ...exampleShape]);
    const outputs: Examples[] = [];
    for (let first = 0; first < count; first += batch) {
      chunk.values.set(input.values.subarray(first * size, (first + batch) * size));
      this.compiled.run(chunk).forEach(({ shape: [, ...shape], values }, index) => {
        outputs[index] ??= zeros([count, ...shape]);
        outputs[index].values.set(
          values.subarray(0, (count - first) * sizeOf(shape)),
          first * sizeOf(shape),
        );
      });
      await setImmediate();
      signal?.throwIfAborted();
    }
    return outputs;
  }

  dispose(): void {
    this.compiled?.dispose();
  }
}
