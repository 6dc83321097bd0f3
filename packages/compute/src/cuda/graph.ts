/** Records launches as a CUDA graph, which one call then replays. */
import koffi from 'koffi';
import type { Gpu } from './driver.ts';
import { blockThreads } from './layout.ts';

export interface PlannedLaunch {
  readonly entry: string;
  readonly blocks: number;
  /** In units of the alignment. */
  readonly offsets: readonly number[];
}

const addressOf = (block: ArrayBuffer) => BigInt(koffi.address(block));

/** A `CUlaunchAttribute` that lets a launch start before the last has ended. */
const mayOverlap = new ArrayBuffer(72);
new Int32Array(mayOverlap).set([6, 0, 1]);

/** A `CUlaunchConfig`: the grid, the block, shared memory, the stream and the attributes. */
function configOf({ stream, capability }: Gpu, blocks: number): ArrayBuffer {
  const config = new ArrayBuffer(56);
  new Uint32Array(config).set([blocks, 1, 1, blockThreads, 1, 1, 0]);
  const attributes = capability >= 90 ? 1n : 0n;
  new BigUint64Array(config, 32).set([BigInt(stream), addressOf(mayOverlap), attributes]);
  return config;
}

/** The pointers to a launch's two arguments, and after them the arguments themselves. */
function argumentsOf(memory: number, offsets: readonly number[]): ArrayBuffer {
  const block = new ArrayBuffer(24 + 4 * offsets.length);
  const address = addressOf(block);
  new BigUint64Array(block, 0, 3).set([address + 16n, address + 24n, BigInt(memory)]);
  new Uint32Array(block, 24).set(offsets);
  return block;
}

export function captureGraph(
  gpu: Gpu,
  module: number,
  memory: number,
  launches: readonly PlannedLaunch[],
): number {
  const functions = launches.map(({ entry }) => gpu.findFunction(module, entry));
  gpu.beginCapture(gpu.stream, 0);
  launches.forEach(({ blocks, offsets }, i) =>
    gpu.launch(configOf(gpu, blocks), functions[i], argumentsOf(memory, offsets), null),
  );
  const graph = [0];
  gpu.endCapture(gpu.stream, graph);
  try {
    return gpu.instantiate(graph[0], 0);
  } finally {
    gpu.destroyGraph(graph[0]);
  }
}
