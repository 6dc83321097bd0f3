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

function asArray(leaf: NdArray | number): NdArray {
  if (typeof leaf === 'number') return { shape: [], values: Float32Array.of(leaf) };
  const { shape, values } = leaf;
  return values instanceof Float64Array ? { shape, values: Float32Array.from(values) } : leaf;
}

const isTensor = (node: unknown) => node instanceof tf.Tensor;

/** A nest taken apart: its leaves in a fixed order, and the way back. */
export interface Flattened<Leaf> {
  readonly leaves: Leaf[];
  /** Names each leaf with its type and shape. */
  readonly layout: string[];
  /** The same nest around other leaves. The caller knows which type that makes. */
  readonly rebuild: <Tree>(leaves: readonly unknown[]) => Tree;
}

class Slot {
  constructor(readonly index: number) {}
}

function flatten<Found, Leaf extends { shape: readonly number[] }>(
  tree: unknown,
  isLeaf: (node: unknown) => node is Found,
  convert: (found: Found) => Leaf,
  typeOf: (leaf: Leaf) => string,
): Flattened<Leaf> {
  const [leaves, layout]: [Leaf[], string[]] = [[], []];
  const skeleton = mapLeaves(tree, isLeaf, (found, path) => {
    const leaf = convert(found);
    layout.push(`${path}: ${typeOf(leaf)} [${leaf.shape.join(', ')}]`);
    return new Slot(leaves.push(leaf) - 1);
  });
  return { leaves, layout, rebuild: rebuilderOf(skeleton) };
}

function rebuilderOf(skeleton: unknown) {
  const isSlot = (node: unknown) => node instanceof Slot;
  return <Tree>(leaves: readonly unknown[]) =>
    mapLeaves(skeleton, isSlot, (slot) => leaves[slot.index]) as Tree;
}

export const dtypeOf = ({ values }: NdArray) =>
  values instanceof Float32Array ? 'float32' : 'int32';
export const flattenArrays = (tree: unknown) => flatten(tree, isHostLeaf, asArray, dtypeOf);
export const flattenTensors = (tree: unknown) =>
  flatten(
    tree,
    isTensor,
    (tensor) => tensor,
    (tensor) => tensor.dtype,
  );

export const toTensor = ({ shape, values }: NdArray) => tf.tensor(values.slice(), [...shape]);

/** Booleans become integers. */
export function toArray(tensor: tf.Tensor): NdArray {
  const Values = tensor.dtype === 'float32' ? Float32Array : Int32Array;
  return { shape: tensor.shape, values: new Values(tensor.dataSync()) };
}

/** Turns each array of a nest into a tensor. */
export function toTensors<Tree>(arrays: FromHost<Tree>): Tree {
  const { leaves, rebuild } = flattenArrays(arrays);
  return rebuild(leaves.map(toTensor));
}

/** Reads each tensor of a nest into an array of its own. */
export function toArrays<Tree>(tensors: Tree): OnHost<Tree> {
  const { leaves, rebuild } = flattenTensors(tensors);
  return rebuild(leaves.map(toArray));
}
