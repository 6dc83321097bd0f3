import { type Buffer, type Expr, sum } from '@siglab/compute';
import { tf } from '../../tensorflow.ts';
import { type Node, node, transpose } from '../graph.ts';
import { asNumbers } from './elementwise.ts';
import type { Call } from './operation.ts';

/** Too few outputs to fill a vector: the sum runs along the lanes, and its axis must come last. */
export const sumsAlongLanes = (inputs: number, outputs: number) => outputs < 8 && inputs > outputs;

export function matrixProduct({ name, inputs, attributes }: Call<tf.BatchMatMulAttrs>): Node {
  const { transposeA, transposeB } = attributes;
  const matrixOf = ({ shape }: Node, transposed: boolean) =>
    transposed ? shape.slice(-2).reverse() : shape.slice(-2);
  const [[rows, inner], [innerOfB, columns]] = [
    matrixOf(inputs.a, transposeA),
    matrixOf(inputs.b, transposeB),
  ];
  if (inner !== innerOfB) {
    throw new Error(
      `matMul cannot multiply [${inputs.a.shape.join()}] by [${inputs.b.shape.join()}].`,
    );
  }
  const batch = tf.backend_util.assertAndGetBroadcastShape(
    inputs.a.shape.slice(0, -2),
    inputs.b.shape.slice(0, -2),
  );
  const innerLast = !transposeA && sumsAlongLanes(inner, columns);
  const last = inputs.b.shape.length - 1;
  const b =
    transposeB === innerLast
      ? inputs.b
      : transpose(inputs.b, [...Array(last - 1).keys(), last, last - 1]);
  const read = (matrices: Buffer, position: readonly Expr[], ...inMatrix: Expr[]) => {
    const outer = matrices.shape
      .slice(0, -2)
      .map((extent, i, all) => (extent === 1 ? 0 : position[batch.length - all.length + i]));
    return matrices.at(...outer, ...inMatrix);
  };
  return node(name, [...batch, rows, columns], inputs.a.dtype, [inputs.a, b], {
    kind: 'contract',
    element: ([left, right], position) => {
      const [i, j] = position.slice(-2);
      return sum([inner], (k) =>
        read(left, position, ...(transposeA ? [k, i] : [i, k])).mul(
          read(right, position, ...(innerLast ? [j, k] : [k, j])),
        ),
      );
    },
  });
}

export function einsum({ name, inputs, attributes }: Call<tf.EinsumAttrs>): Node {
  const operands = asNumbers(Object.values(inputs));
  const { allDims, summedDims, idDims } = tf.backend_util.decodeEinsumEquation(
    attributes.equation,
    operands.length,
  );
  const extents = allDims.map((_, dimension) => {
    const [extent, ...others] = operands.flatMap(({ shape }, i) =>
      shape.filter((_it, axis) => idDims[i][axis] === dimension),
    );
    if (others.every((it) => it === extent)) return extent;
    throw new Error(
      `The operands of einsum '${attributes.equation}' disagree on the length of ${allDims[dimension]}.`,
    );
  });
  // The result's dimensions come first in the decoded equation, and the summed ones last.
  const rank = allDims.length - summedDims.length;
  return node(name, extents.slice(0, rank), operands[0].dtype, operands, {
    kind: 'contract',
    element: (buffers, position) =>
      sum(extents.slice(rank), (...inner) =>
        buffers
          .map((buffer, i) =>
            buffer.at(...idDims[i].map((dimension) => [...position, ...inner][dimension])),
          )
          .reduce((a, b) => a.mul(b)),
      ),
  });
}
