import { readFileSync, writeFileSync } from 'node:fs';
import { BadInputError } from '@siglab/core';
import { cached } from '../cache.ts';
import type { Storage } from '../language/buffer.ts';
import type { Kernel } from '../language/kernel.ts';
import { checkFits, type Executable, type Plan, type Target } from '../program.ts';
import { alignment, planMemory } from '../schedule/memory.ts';
import { type Gpu, openGpu, versionName } from './driver.ts';
import { captureGraph, type PlannedLaunch } from './graph.ts';
import { launchesOf } from './launches.ts';
import { compileModule, nvrtcVersion } from './nvrtc.ts';
import { moduleSource } from './source.ts';

interface CudaPlan extends Plan {
  readonly bytes: number;
  /** The launches of each pass. */
  readonly passes: readonly (readonly PlannedLaunch[])[];
}

/** It needs neither a GPU nor NVRTC. */
export function planForCuda(
  kernelLists: readonly (readonly Kernel[])[],
  lasting: readonly Storage[] = [],
): CudaPlan {
  const passes = kernelLists.map(launchesOf);
  const launches = passes.flat();
  const { source, entries } = moduleSource(launches);
  const { bytes, offsetOf } = planMemory([lasting, ...launches.map((it) => it.pointers)]);
  const planned = launches.map(({ members, pointers }, i) => ({
    entry: entries[i],
    blocks: members.reduce((all, { routine, calls }) => all + routine.kernel.blocks * calls, 0),
    offsets: pointers.map((it) => offsetOf(it) / alignment),
  }));
  return {
    source,
    bytes,
    offsets: lasting.map(offsetOf),
    passes: passes.map(({ length }) => planned.splice(0, length)),
  };
}

/** An NVIDIA GPU, through NVRTC and the driver. A run replays one CUDA graph. */
export function cudaTarget(): Target<CudaPlan> {
  const gpu = openGpu();
  const { major } = nvrtcVersion();
  if (gpu.version < 1000 * major) {
    throw new BadInputError(
      `The NVIDIA driver supports CUDA ${versionName(gpu.version)}, which is too old for NVRTC ${major}. ` +
        'Update the driver, or set CUDA_PATH to an older toolkit.',
    );
  }
  return { identity: 'cuda', plan: planForCuda, load: (plan) => load(gpu, plan) };
}

function load(gpu: Gpu, plan: CudaPlan): Executable {
  checkFits(plan.bytes, gpu.freeBytes([0]), 'the GPU');
  const architecture = `sm_${gpu.capability}`;
  const recipe = JSON.stringify([nvrtcVersion(), architecture, plan.source]);
  const path = cached(recipe, '.cubin', (draft) =>
    writeFileSync(draft, compileModule(plan.source, architecture)),
  );
  const module = gpu.loadModule(readFileSync(path));
  const bytes = Math.max(1, plan.bytes);
  const memory = gpu.allocate(bytes);
  gpu.fill(memory, 0, bytes);
  const graphs = plan.passes.map((launches) => captureGraph(gpu, module, memory, launches));
  return {
    write: (offset, values) => gpu.upload(memory + offset, values, values.byteLength),
    read: (offset, into) => gpu.download(into, memory + offset, into.byteLength),
    run(pass, times) {
      for (let i = 0; i < times; i++) gpu.replay(graphs[pass], gpu.stream);
    },
    dispose() {
      gpu.synchronise(gpu.stream);
      graphs.forEach((graph) => gpu.destroyReplay(graph));
      gpu.free(memory);
      gpu.unloadModule(module);
    },
  };
}
