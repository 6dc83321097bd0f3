import type { tf } from '../../tensorflow.ts';
import type { Node } from '../graph.ts';

/** A call of one TensorFlow.js kernel, with nodes in place of its tensors. */
export interface Call<Attributes = tf.NamedAttrMap> {
  readonly name: string;
  /** By TensorFlow.js's own names for them, or by position for a list. */
  readonly inputs: Readonly<Record<string, Node>>;
  readonly attributes: Attributes;
}

/** Declared as a method, so that each operation can name the attributes that its kernel has. */
export type Operation = { lower(call: Call<unknown>): Node | Node[] }['lower'];
export type Operations = Record<string, Operation>;
