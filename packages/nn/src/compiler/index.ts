export {
  type Backend,
  backends,
  compile,
  type CompiledStep,
  type CompileOptions,
  type Step,
  withoutComputing,
} from './compile.ts';
export { type FromHost, type OnHost, toArrays, toTensors } from './trees.ts';
