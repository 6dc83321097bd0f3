/** Turns a traced step into kernels. */
import {
  type Buffer,
  constant,
  type Expr,
  type Kernel,
  kernel,
  temporary,
  when,
} from '@siglab/compute';
import { liveNodes, placeNodes } from './fusion.ts';
import type { Node, Reader } from './graph.ts';

/** What a step computes, and the buffers through which it meets the outside. */
export interface Graph {
  readonly sources: ReadonlyMap<Node, Buffer>;
  readonly outputs: readonly (readonly [Node, Buffer])[];
  /** Each pairs a source with the value that it takes once everything else is computed. */
  readonly updates: readonly (readonly [Node, Node])[];
}

export const storedType = ({ dtype }: Node) => (dtype === 'bool' ? 'int32' : dtype);

const scratchFor = (node: Node) => temporary(node.shape, storedType(node), { writtenOnce: true });

function copy(from: Buffer, to: Buffer): Kernel {
  return kernel('copy', to.shape, (...position) => to.set(position, from.at(...position)));
}

function border(
  whole: Buffer,
  begin: readonly number[],
  inner: readonly number[],
  fill: number,
): Kernel {
  return kernel('border', whole.shape, (...position) => {
    const outside = position.reduce(
      (any, index, i) => any.or(index.less(begin[i])).or(index.greaterEqual(begin[i] + inner[i])),
      constant(0, 'bool'),
    );
    when(outside, () => whole.set(position, fill));
  });
}

export function lower({ sources, outputs, updates }: Graph): Kernel[] {
  const changes = updates.filter(([source, next]) => source !== next);
  const results = [...outputs.map(([node]) => node), ...changes.map(([, next]) => next)];
  const nodes = liveNodes(results);
  const placements = placeNodes(nodes, results);

  const buffers = new Map(sources);
  const allocate = (node: Node): Buffer => {
    const placement = placements.get(node);
    if (placement?.kind === 'alias') return bufferOf(node.inputs[0]).reshape(node.shape);
    if (placement?.kind === 'piece') return windowOf(placement.of, placement.index);
    return scratchFor(node);
  };
  const bufferOf = (node: Node): Buffer => {
    const result = buffers.get(node) ?? allocate(node);
    buffers.set(node, result);
    return result;
  };
  const windowOf = (whole: Node, index: number) =>
    bufferOf(whole).window(
      whole.kind === 'pieces' ? whole.begins[index] : [],
      whole.inputs[index].shape,
    );

  const compute = (node: Node, position: readonly Expr[]): Expr => {
    const readers = node.inputs.map(readerOf);
    if (node.kind === 'map')
      return node.element(
        readers.map((read) => read(position)),
        position,
      );
    if (node.kind === 'reduce') return node.element(readers, position);
    if (node.kind === 'contract') return node.element(node.inputs.map(bufferOf), position);
    if (node.kind === 'view' || node.kind === 'reshape') return readers[0](node.locate(position));
    throw new Error(`${node.name} is always stored.`);
  };
  // One position is one array all the way down a chain of maps, so shared values stay shared.
  const known = new WeakMap<readonly Expr[], Map<Node, Expr>>();
  const readerOf =
    (node: Node): Reader =>
    (position) => {
      const values = known.get(position) ?? new Map<Node, Expr>();
      known.set(position, values);
      const isInline = placements.get(node)?.kind === 'inline';
      const value =
        values.get(node) ??
        (isInline
          ? compute(node, position)
          : bufferOf(node)
              .at(...position)
              .as(node.dtype));
      values.set(node, value);
      return value;
    };

  const kernelsOf = (node: Node): Kernel[] => {
    const { kind } = placements.get(node) ?? {};
    if (node.kind === 'source' || kind === 'inline' || kind === 'alias') return [];
    const target = bufferOf(node);
    if (node.kind === 'blocks') {
      const inputs = node.inputs.map(bufferOf);
      return [kernel(node.name, node.grid, (...position) => node.write(target, inputs, position))];
    }
    if (node.kind !== 'pieces') {
      return [
        kernel(nameOf(node), node.shape, (...position) =>
          target.set(position, compute(node, position).as(storedType(node))),
        ),
      ];
    }
    const copies = node.inputs.flatMap((input, index) => {
      const placement = placements.get(input);
      const isInPlace =
        placement?.kind === 'piece' && placement.of === node && placement.index === index;
      return isInPlace ? [] : [copy(bufferOf(input), windowOf(node, index))];
    });
    if (node.fill === undefined) return copies;
    return [...copies, border(target, node.begins[0], node.inputs[0].shape, node.fill)];
  };
  /** A kernel is named for the reduction that it holds, or else for its last operation. */
  const nameOf = (node: Node): string => {
    const fused = new Set([node]);
    for (const { inputs } of fused)
      for (const it of inputs) if (placements.get(it)?.kind === 'inline') fused.add(it);
    return ([...fused].find((it) => it.kind === 'reduce' || it.kind === 'contract') ?? node).name;
  };

  const kernels = nodes.flatMap(kernelsOf);
  for (const [node, target] of outputs) kernels.push(copy(bufferOf(node), target));
  // A next value that is itself a source must be saved before any source is overwritten.
  const nextValues = changes.map(([, next]) => {
    if (bufferOf(next).storage.temporary) return bufferOf(next);
    const saved = scratchFor(next);
    kernels.push(copy(bufferOf(next), saved));
    return saved;
  });
  return [...kernels, ...changes.map(([source], i) => copy(nextValues[i], bufferOf(source)))];
}
