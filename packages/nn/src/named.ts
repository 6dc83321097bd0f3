import type { tf } from './tensorflow.ts';

/** Tensors by their dotted paths, such as `encoder.filter`. */
export type NamedTensors = Record<string, tf.Tensor>;

export function mapNamed<From, To>(
  named: Record<string, From>,
  convert: (value: From, path: string) => To,
): Record<string, To> {
  return Object.fromEntries(
    Object.entries(named).map(([path, value]) => [path, convert(value, path)]),
  );
}
