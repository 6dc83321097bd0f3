/** Decides which tensors of a step get memory. All others are computed where they are used. */
import { sizeOf } from '@siglab/core';
import type { Node } from './graph.ts';

export type Placement =
  | { kind: 'inline' | 'own' }
  /** Shares the memory of its input. */
  | { kind: 'alias' }
  /** Computed straight into its place in a concatenation or a padded copy. */
  | { kind: 'piece'; of: Node; index: number };

/** One place in one kernel where a node's element is needed. */
interface Site {
  readonly kernel: { hasReduction: boolean };
  /** Each element is needed here more than once. */
  readonly repeats: boolean;
}

/** What a node's users ask of it. */
interface Demand {
  readonly sites: Set<Site>;
  readonly homes: { of: Node; index: number }[];
  stored: boolean;
  contiguous: boolean;
  /** Operations that are already computed more than once on the way from here to the sites. */
  recomputed: number;
  /** How long a chain of operations waits for this node in one kernel. */
  depth: number;
}

/** A short chain on one large input is cheaper to compute again than to write and read back. */
const mostRecomputed = 8;
/** An unrolled recurrence is cut at this depth, or its one expression would overflow the stack. */
const deepest = 512;
const depthOf = (node: Node) => (node.kind === 'map' && node.costly ? 16 : 1);

/** The nodes that the results depend on, inputs first. */
export function liveNodes(results: readonly Node[]): Node[] {
  const live = new Set(results);
  for (const node of live) for (const input of node.inputs) live.add(input);
  return [...live].sort((a, b) => a.id - b.id);
}

const newSite = (hasReduction = false): Site => ({ kernel: { hasReduction }, repeats: false });
const isReduction = (node: Node) => node.kind === 'reduce' || node.kind === 'contract';
const isRepeated = (node: Node) =>
  node.inputs.length > 0 &&
  node.kind === 'view' &&
  sizeOf(node.shape) > sizeOf(node.inputs[0].shape);

export function placeNodes(nodes: readonly Node[], results: readonly Node[]): Map<Node, Placement> {
  const demands = new Map<Node, Demand>();
  const demandOn = (node: Node): Demand => {
    const demand = demands.get(node) ?? {
      sites: new Set(),
      homes: [],
      stored: false,
      contiguous: false,
      recomputed: 0,
      depth: 0,
    };
    demands.set(node, demand);
    return demand;
  };
  for (const result of results) demandOn(result).stored = true;

  const placements = new Map<Node, Placement>();
  for (const node of nodes.toReversed()) {
    const demand = demandOn(node);
    const placement = place(node, demand);
    placements.set(node, placement);

    const isInline = placement.kind === 'inline';
    let sites = isInline ? [...demand.sites] : [newSite()];
    if (isReduction(node)) for (const site of sites) site.kernel.hasReduction = true;
    if (node.kind !== 'map') {
      sites = sites.map((site) => ({ ...site, repeats: site.repeats || isRepeated(node) }));
    }
    const recomputed =
      isInline && sites.length > 1 ? demand.recomputed + Number(node.kind === 'map') : 0;
    node.inputs.forEach((input, index) => {
      const onInput = demandOn(input);
      onInput.recomputed = Math.max(onInput.recomputed, recomputed);
      if (isInline) onInput.depth = Math.max(onInput.depth, demand.depth + depthOf(node));
      if (placement.kind === 'alias') onInput.contiguous = true;
      else if (node.kind === 'contract' || node.kind === 'blocks') onInput.stored = true;
      else if (node.kind === 'pieces') onInput.homes.push({ of: node, index });
      else for (const site of sites) onInput.sites.add(site);
    });
  }
  return placements;
}

function place(node: Node, demand: Demand): Placement {
  const [home] = demand.homes;
  if (node.kind === 'source') return { kind: 'own' };
  if (node.kind === 'reshape' && (node.merges || demand.contiguous || (demand.stored && !home))) {
    return { kind: 'alias' };
  }
  if (demand.contiguous) return { kind: 'own' };
  if (home) return { kind: 'piece', ...home };
  return { kind: !demand.stored && canInline(node, demand) ? 'inline' : 'own' };
}

function canInline(node: Node, { sites, recomputed, depth }: Demand): boolean {
  if (depth > deepest) return false;
  if (node.kind === 'view' || node.kind === 'reshape' || node.inputs.length === 0) return true;
  const [site, ...others] = sites;
  if (node.kind === 'pieces' || node.kind === 'blocks') return false;
  if ([site, ...others].some((it) => it.repeats)) return false;
  if (node.kind !== 'map') return others.length === 0 && !site.kernel.hasReduction;
  const largeInputs = new Set(node.inputs.filter((input) => !isRepeated(input)));
  return (
    others.length === 0 || (!node.costly && largeInputs.size <= 1 && recomputed < mostRecomputed)
  );
}
