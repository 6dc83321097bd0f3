import type { NdArray } from '@siglab/core';
import { tf } from '../tensorflow.ts';

/** Tensors nested in objects and lists, as they come back from a step. */
export type OnHost<Tree> = Tree extends tf.Tensor
  ? NdArray
  : { [Key in keyof Tree]: OnHost<Tree[Key]> };

/** The same on the way in, where a number stands for a float32 scalar. */
export type FromHost<Tree> = Tree extends tf.Tensor
  ? NdArray | number
  : { readonly [Key in keyof Tree]: FromHost<Tree[Key]> };

/** Copies a nest of objects and lists, converting each leaf. Keys are visited in sorted order. */
function mapLeaves<Leaf>(
  tree: unknown,
  isLeaf: (node: unknown) => node is Leaf,
  convert: (leaf: Leaf, path: string) => unknown,
  path = '',
): unknown {
  if (isLeaf(tree)) return convert(tree, path);
  if (tree === undefined) return tree;
  if (tree === null || typeof tree !== 'object') {
    throw new TypeError(`A step takes and gives only arrays, but ${path} is ${String(tree)}.`);
  }
  const visit = (node: unknown, key: string | number) =>
    mapLeaves(node, isLeaf, convert, `${path}/${key}`);
  if (Array.isArray(tree)) return tree.map(visit);
  const entries = Object.entries(tree).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, node]) => [key, visit(node, key)]));
}

function isHostLeaf(node: unknown): node is NdArray | number {
  if (typeof node === 'number') return true;
  return node instanceof Object && 'values' in node && ArrayBuffer.isView(node.values);
}

export function mapArrays(tree: unknown, convert: (array: NdArray, path: string) => unknown) {
  return mapLeaves(tree, isHostLeaf, (leaf, path) =>
    convert(typeof leaf === 'number' ? { shape: [], values: Float32Array.of(leaf) } : leaf, path),
  );
}

export function mapTensors(tree: unknown, convert: (tensor: tf.Tensor, path: string) => unknown) {
  return mapLeaves(tree, (node) => node instanceof tf.Tensor, convert);
}

/** Turns each array of a nest into a tensor. */
export function toTensors<Tree>(arrays: FromHost<Tree>): Tree {
  return mapArrays(arrays, ({ shape, values }) => tf.tensor(values, [...shape])) as Tree;
}

/** Reads each tensor of a nest into an array of its own. Booleans become integers. */
export function toArrays<Tree>(tensors: Tree): OnHost<Tree> {
  return mapTensors(tensors, (tensor) => {
    const Values = tensor.dtype === 'float32' ? Float32Array : Int32Array;
    return { shape: tensor.shape, values: new Values(tensor.dataSync()) };
  }) as OnHost<Tree>;
}
