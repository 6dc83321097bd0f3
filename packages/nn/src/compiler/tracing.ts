/** A TensorFlow.js backend that computes nothing: each kernel call adds to a graph. */
import { tf } from '../tensorflow.ts';
import { filled, type Node, node, once, type Shape, supportedType, Unsupported } from './graph.ts';
import { operations } from './operations/index.ts';
import { Transcript } from './transcript.ts';

const backendName = 'siglab-trace';
const nodes = new WeakMap<object, Node>();
let constants = new WeakMap<tf.TensorInfo, Node>();
let transcript = new Transcript();

function constantNode(values: tf.backend_util.BackendValues, shape: Shape, type: string): Node {
  const dtype = supportedType(type);
  const numbers =
    values instanceof Float32Array ? values : Int32Array.from(values as ArrayLike<number>);
  let same = 1;
  while (same < numbers.length && numbers[same] === numbers[0]) same++;
  if (same === numbers.length) return filled(shape, dtype, numbers[0]);
  return node('constant', shape, dtype, [], { kind: 'source', values: numbers.slice() });
}

function describe(result: Node): tf.TensorInfo {
  const dataId = {};
  nodes.set(dataId, result);
  return { dataId, shape: [...result.shape], dtype: result.dtype };
}

export const tensorOf = (source: Node) => tf.engine().makeTensorFromTensorInfo(describe(source));

/** The node behind a tensor. One made before the trace is a constant. */
export function nodeOf(tensor: tf.TensorInfo): Node {
  if (tensor instanceof tf.Variable) {
    throw new Error('A compiled step cannot use a tf.Variable. Keep what changes in its state.');
  }
  const known = nodes.get(tensor.dataId) ?? constants.get(tensor);
  if (known) return known;
  const made = constantNode(tf.engine().readSync(tensor.dataId), tensor.shape, tensor.dtype);
  constants.set(tensor, made);
  return made;
}

class TraceBackend extends tf.KernelBackend {
  override write(values: tf.backend_util.BackendValues, shape: number[], dtype: tf.DataType) {
    return describe(constantNode(values, shape, dtype)).dataId;
  }
  override readSync(): never {
    throw new Error(
      "A compiled step cannot read a tensor's value, since it is traced only once. " +
        'Branch with tf.where, or return the tensor as output.',
    );
  }
  override read = this.readSync;
  override incRef() {}
  override numDataIds = () => 0;
  override disposeData = () => true;
  override floatPrecision = () => 32 as const;
  override dispose() {}
}

/** JSON alone would write NaN and both infinities as null. */
const withAllNumbers = (_key: string, value: unknown) =>
  typeof value === 'number' ? String(value) : value;

function register(): void {
  tf.registerBackend(backendName, () => new TraceBackend(), -1);
  for (const { kernelName: name } of tf.getKernelsForBackend('cpu')) {
    const kernelFunc: tf.KernelFunc = ({ inputs: tensors, attrs: attributes }) => {
      if (!(name in operations)) throw new Unsupported(name);
      const given = Object.entries(tensors).flatMap(([key, it]) =>
        it ? [[key, nodeOf(it)] as const] : [],
      );
      const inputs = Object.fromEntries(given);
      const key = JSON.stringify([name, attributes, Object.keys(inputs)], withAllNumbers);
      const result = once(key, Object.values(inputs), () =>
        operations[name]({ name, inputs, attributes }),
      );
      transcript.record(key, Object.values(inputs), [result].flat());
      return Array.isArray(result) ? result.map(describe) : describe(result);
    };
    tf.registerKernel({ kernelName: name, backendName, kernelFunc });
  }
}
register();

function refuseRandomNumbers(): never {
  throw new Error(
    'A compiled step cannot draw from Math.random, as tf.dropout and tf.randomNormal do: ' +
      "every run would repeat the same numbers. Draw from the step's random key.",
  );
}

/** The stock gradients of these two multiply by a tensor of ones, filled in on the host. */
const spreadingGradients = [tf.Sum, tf.Mean].map((kernelName): tf.GradConfig => ({
  ...tf.getGradient(kernelName),
  gradFunc(dy, [x], { axis }) {
    const axes = tf.util.parseAxisParam(axis as number | number[], x.shape);
    const kept = [dy].flat()[0].reshape(x.shape.map((it, i) => (axes.includes(i) ? 1 : it)));
    const share = () => (kernelName === tf.Mean ? kept.div(x.size / kept.size) : kept);
    return { x: () => share().broadcastTo(x.shape) };
  },
}));

/** Runs `work` with tensors that have shapes and no values. Throws `Unsupported` if it must. */
export function trace<Result>(work: (transcript: Transcript) => Result): Result {
  tf.backend();
  const [previous, { random }] = [tf.getBackend(), Math];
  const outer = { transcript, constants };
  [transcript, constants] = [new Transcript(), new WeakMap()];
  // Switching between backends that start synchronously takes effect at once.
  void tf.setBackend(backendName);
  Math.random = refuseRandomNumbers;
  const stockGradients = spreadingGradients.map((it) => tf.getGradient(it.kernelName));
  spreadingGradients.forEach(tf.registerGradient);
  tf.engine().startScope();
  try {
    return work(transcript);
  } finally {
    tf.engine().endScope();
    stockGradients.forEach(tf.registerGradient);
    Math.random = random;
    ({ transcript, constants } = outer);
    void tf.setBackend(previous);
  }
}
