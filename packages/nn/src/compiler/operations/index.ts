import { convolutionOperations } from './convolutions.ts';
import { elementwiseOperations } from './elementwise.ts';
import { einsum, matrixProduct } from './matrix-product.ts';
import { movementOperations } from './movement.ts';
import type { Operations } from './operation.ts';
import { poolingOperations } from './pooling.ts';
import { reductionOperations } from './reductions.ts';

/** The TensorFlow.js kernels that compile, by name. */
export const operations: Operations = {
  ...elementwiseOperations,
  ...reductionOperations,
  ...movementOperations,
  BatchMatMul: matrixProduct,
  Einsum: einsum,
  ...convolutionOperations,
  ...poolingOperations,
};
