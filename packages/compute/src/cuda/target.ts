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
  checkFits(plan.bytes, gpu.totalBytes, 'the GPU');
  const architecture = `sm_${gpu.capability}`;
  const recipe = JSON.stringify([nvrtcVersion(), architecture, plan.source]);
  const path = cached(recipe, '.cubin', (draft) =>
    writeFileSync(draft, compileModule(plan.source, architecture)),
  );
  const { memory, graphs, release } = occupy(gpu, plan, readFileSync(path));
  return {
    write: (offset, values) => gpu.upload(memory + offset, values, values.byteLength),
    read: (offset, into) => gpu.download(into, memory + offset, into.byteLength),
    run(pass, times) {
      for (let i = 0; i < times; i++) gpu.replay(graphs[pass], gpu.stream);
    },
    dispose() {
      gpu.synchronise(gpu.stream);
      release();
    },
  };
}

/** Takes all that a plan needs on the GPU, or else nothing: the next trial may need the room. */
function occupy(gpu: Gpu, plan: CudaPlan, binary: Buffer) {
  const taken: (() => void)[] = [];
  const release = () => taken.toReversed().forEach((giveBack) => giveBack());
  const hold = (handle: number, giveBack: (handle: number) => void) => {
    taken.push(() => giveBack(handle));
    return handle;
  };
  try {
    const module = hold(gpu.loadModule(binary), gpu.unloadModule);
    const bytes = Math.max(1, plan.bytes);
    const memory = hold(gpu.allocate(bytes), gpu.free);
    gpu.fill(memory, 0, bytes);
    const graphs = plan.passes.map((launches) =>
      hold(captureGraph(gpu, module, memory, launches), gpu.destroyReplay),
    );
    return { memory, graphs, release };
  } catch (error) {
    release();
    throw error;
  }
}
