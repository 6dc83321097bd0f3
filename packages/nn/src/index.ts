export * from './compiler/index.ts';
export { tf } from './tensorflow.ts';
