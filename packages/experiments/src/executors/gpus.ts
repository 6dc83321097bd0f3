import { spawnSync } from 'node:child_process';

/** A trial leaves its GPU idle while it compiles, draws data and scores, and others can fill that. */
export const trialsOnEachGpu = 4;

/** As `CUDA_VISIBLE_DEVICES` names them. */
export function visibleGpus(): string[] {
  const query = ['--query-gpu=uuid', '--format=csv,noheader'];
  const listed =
    process.env.CUDA_VISIBLE_DEVICES ?? spawnSync('nvidia-smi', query, { encoding: 'utf8' }).stdout;
  return (listed ?? '').split(/[\s,]+/).filter((name) => /^(\d+|(GPU|MIG)-.*)$/.test(name));
}

/** The workers that are at work, by their places. They take the GPUs in turn. */
export class Seating {
  readonly places: Set<number>;

  constructor(
    private readonly gpus: readonly string[],
    workers: number,
  ) {
    this.places = new Set(Array(workers).keys());
  }

  gpuOf(place: number): string | undefined {
    return this.gpus.at(place % this.gpus.length);
  }

  sharesGpu(place: number): boolean {
    return [...this.places].some((it) => it !== place && this.gpuOf(it) === this.gpuOf(place));
  }
}
