/** Gradients that stock TensorFlow.js lacks or gets wrong, in plain operations for any backend. */
import { tf } from '../tensorflow.ts';

type Gradients = Record<string, () => tf.Tensor>;

/** Sums a gradient over the axes along which its input was repeated. */
function unbroadcast(gradient: tf.Tensor, shape: number[]): tf.Tensor {
  const repeated = tf.backend_util.getReductionAxes(shape, gradient.shape);
  return (repeated.length > 0 ? gradient.sum(repeated) : gradient).reshape(shape);
}

/** The stock gradients of these forget that their two inputs broadcast. */
function mendBroadcasting(kernelName: string): void {
  const stock = tf.getGradient(kernelName);
  tf.registerGradient({
    ...stock,
    gradFunc(dy, saved, attributes) {
      const { a, b } = stock.gradFunc(dy, saved, attributes);
      return {
        a: () => unbroadcast(a(), saved[0].shape),
        b: () => unbroadcast(b(), saved[1].shape),
      };
    },
  });
}

/** A condition is flat in its inputs. Without this, `tf.where(x.less(0), …)` has no gradient. */
function addFlatGradient(kernelName: string): void {
  const names = kernelName === tf.LogicalNot ? ['x'] : ['a', 'b'];
  tf.registerGradient({
    kernelName,
    inputsToSave: names,
    gradFunc: (_, saved): Gradients =>
      Object.fromEntries(names.map((name, i) => [name, () => tf.zeros(saved[i].shape)])),
  });
}

/** The gradient by one operand is the product of the result's gradient and the other operand. */
function addEinsumGradient(): void {
  tf.registerGradient({
    kernelName: tf.Einsum,
    saveAllInputs: true,
    gradFunc(dy, operands, { equation }): Gradients {
      const [left, result] = String(equation).replace(/\s/g, '').split('->');
      const terms = left.split(',');
      const gradientOf = (i: number) => {
        const known = [result, ...terms.toSpliced(i, 1)];
        const isKept = (letter: string) => known.join().includes(letter);
        const kept = [...terms[i]].filter(isKept).join('');
        const { shape } = operands[i];
        return tf
          .einsum(`${known.join()}->${kept}`, ...[dy].flat(), ...operands.toSpliced(i, 1))
          .reshape(shape.map((extent, axis) => (isKept(terms[i][axis]) ? extent : 1)))
          .broadcastTo(shape);
      };
      return Object.fromEntries(terms.map((_, i) => [i, () => gradientOf(i)]));
    },
  });
}

/** The stock CPU kernel reads the wrong example in any batch of two or more. */
function mendResizing(): void {
  const stock = tf.getGradient(tf.ResizeNearestNeighbor);
  tf.registerGradient({
    ...stock,
    gradFunc(dy, [images], attributes) {
      const [gradient] = [dy].flat();
      const [batch, height, width, channels] = images.shape;
      const [down, across] = [height, width].map(
        (extent, side) => gradient.shape[side + 1] / extent,
      );
      if (!attributes.alignCorners && Number.isInteger(down) && Number.isInteger(across)) {
        return {
          images: () =>
            gradient.reshape([batch, height, down, width, across, channels]).sum([2, 4]),
        };
      }
      const ofExample = (one: tf.Tensor, i: number) =>
        stock.gradFunc(one, [images.slice(i, 1)], attributes).images();
      return { images: () => tf.concat(tf.split(gradient, batch).map(ofExample)) };
    },
  });
}

/** The stock gradient is wrongly transposed, for any axis but the last. */
function mendRunningSum(): void {
  tf.registerGradient({
    kernelName: tf.Cumsum,
    gradFunc: (dy, _, { axis, exclusive, reverse }) => ({
      x: () => [dy].flat()[0].cumsum(Number(axis), Boolean(exclusive), !reverse),
    }),
  });
}

export function registerMendedGradients(): void {
  [tf.BatchMatMul, tf.Maximum, tf.Minimum, tf.SquaredDifference].forEach(mendBroadcasting);
  [tf.Equal, tf.NotEqual, tf.Less, tf.LessEqual, tf.Greater].forEach(addFlatGradient);
  [tf.LogicalAnd, tf.LogicalOr, tf.LogicalNot].forEach(addFlatGradient);
  addEinsumGradient();
  mendResizing();
  mendRunningSum();
}
