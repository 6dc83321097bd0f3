export { findGpu, gpuIsFull, serveBuildRequests, vectorBits } from '@siglab/compute';
export { type Backend, backends, checkBackend, defaultBackend, deviceOf } from './backends.ts';
export {
  compile,
  type CompiledStep,
  type CompileOptions,
  type Step,
  withoutComputing,
} from './compile.ts';
export { type FromHost, type OnHost, toArrays, toTensors } from './trees.ts';
