import { elementwiseOperations } from './elementwise.ts';
import { movementOperations } from './movement.ts';
import type { Operations } from './operation.ts';
import { poolingOperations } from './pooling.ts';
import { productOperations } from './products.ts';
import { reductionOperations } from './reductions.ts';

/** The TensorFlow.js kernels that compile, by name. */
export const operations: Operations = {
  ...elementwiseOperations,
  ...reductionOperations,
  ...movementOperations,
  ...productOperations,
  ...poolingOperations,
};
