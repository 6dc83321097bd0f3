/** The two ways to run a step for one set of input shapes. Both hold their own copy of the state. */
import { type Buffer, buffer, buildCached, type BuildOptions, type Program } from '@siglab/compute';
import { type NdArray, sizeOf } from '@siglab/core';
import { tf } from '../tensorflow.ts';
import { type Node, node } from './graph.ts';
import { lower, storedType } from './lowering.ts';
import { nodeOf, tensorOf, trace } from './tracing.ts';
import { dtypeOf, toArray, toTensor } from './trees.ts';

/** A step on flat lists of tensors. */
export type FlatStep = (
  state: tf.Tensor[],
  inputs: tf.Tensor[],
) => { state: tf.Tensor[]; outputs: tf.Tensor[] };

export interface Runner {
  /** Starts the step. The result fetches its outputs. */
  start(inputs: readonly NdArray[]): () => NdArray[];
  getState(): NdArray[];
  setState(state: readonly NdArray[]): void;
  dispose(): void;
}

/** On the TensorFlow.js backend of that name, or else the current one. */
export function eagerRunner(step: FlatStep, backendName?: string): Runner {
  let state: tf.Tensor[] = [];
  const tidy = (work: () => void) => {
    const previous = backendName && tf.getBackend();
    if (backendName) void tf.setBackend(backendName);
    try {
      tf.tidy(work);
    } finally {
      if (previous) void tf.setBackend(previous);
    }
  };
  const replaceState = (next: tf.Tensor[]) => {
    const previous = state;
    state = next.map((tensor) => tf.keep(tensor.clone()));
    tf.dispose(previous);
  };
  return {
    start(inputs) {
      let outputs: NdArray[] = [];
      tidy(() => {
        const result = step(state, inputs.map(toTensor));
        outputs = result.outputs.map(toArray);
        replaceState(result.state);
      });
      return () => outputs;
    },
    getState: () => state.map(toArray),
    setState: (arrays) => tidy(() => replaceState(arrays.map(toTensor))),
    dispose: () => replaceState([]),
  };
}

export function compiledRunner(
  step: FlatStep,
  stateArrays: readonly NdArray[],
  inputArrays: readonly NdArray[],
  options: BuildOptions,
): Runner {
  const toSource = (array: NdArray) =>
    node('input', array.shape, dtypeOf(array), [], { kind: 'source' });
  const [state, inputs] = [stateArrays.map(toSource), inputArrays.map(toSource)];
  const { next, outputs, transcript } = trace((transcript) => {
    transcript.record(`start with ${state.length}`, [], [...state, ...inputs]);
    const result = step(state.map(tensorOf), inputs.map(tensorOf));
    const [next, outputs] = [result.state.map(nodeOf), result.outputs.map(nodeOf)];
    transcript.record('end', [...next, ...outputs]);
    return { next, outputs, transcript };
  });

  const bufferFor = (it: Node) => buffer(it.shape, storedType(it));
  const sources = new Map(transcript.sources.map((it) => [it, bufferFor(it)]));
  const buffersOf = (nodes: readonly Node[]) => nodes.flatMap((it) => sources.get(it) ?? []);
  const outputBuffers = outputs.map(bufferFor);
  const describe = () =>
    lower({
      sources,
      outputs: outputs.map((it, i) => [it, outputBuffers[i]]),
      updates: state.map((it, i) => [it, next[i]]),
    });
  const program = buildCached(
    { key: transcript.digest(), buffers: [...sources.values(), ...outputBuffers], describe },
    { ...options, batch: buffersOf(batchOf(inputs)) },
  );
  for (const [source, target] of sources) {
    if (source.kind === 'source' && source.values) program.write(target, source.values);
  }
  return runnerOn(program, buffersOf(state), buffersOf(inputs), outputBuffers);
}

/** With fewer examples, threads are better spent inside each kernel. */
const fewestExamples = 4;

/** The inputs that are as long as the largest one, which is taken to be a batch of examples. */
function batchOf(inputs: readonly Node[]): Node[] {
  const [largest] = inputs.toSorted((a, b) => sizeOf(b.shape) - sizeOf(a.shape));
  return inputs.filter(({ shape }) => shape[0] >= fewestExamples && shape[0] === largest.shape[0]);
}

/** Kept apart so that its closures do not keep the graph alive. */
function runnerOn(
  program: Program,
  state: readonly Buffer[],
  inputs: readonly Buffer[],
  outputs: readonly Buffer[],
): Runner {
  const write = (buffers: readonly Buffer[], arrays: readonly NdArray[]) =>
    buffers.forEach((buffer, i) => program.write(buffer, arrays[i].values));
  const read = (buffer: Buffer): NdArray => {
    const values = program.read(buffer);
    return {
      shape: buffer.shape,
      values: values instanceof Float64Array ? Float32Array.from(values) : values,
    };
  };
  return {
    start(arrays) {
      write(inputs, arrays);
      program.run();
      return () => outputs.map(read);
    },
    getState: () => state.map(read),
    setState: (arrays) => write(state, arrays),
    dispose: () => program.dispose(),
  };
}
