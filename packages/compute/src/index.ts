export { Buffer, buffer, temporary, type Values } from './language/buffer.ts';
export { Expr, type NumberType, type Operand } from './language/expression.ts';
export * from './language/functions.ts';
export { linear, stridesOf, unflatten } from './language/indexing.ts';
export { type Kernel, kernel, loop, maximum, minimum, sum, when } from './language/kernel.ts';
export { constant, select } from './language/operators.ts';
export { buildNative } from './native/program.ts';
export { chooseVectorUnit } from './native/toolchain.ts';
export type { Builder, BuildOptions, Program } from './program.ts';
