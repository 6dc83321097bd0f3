import { join } from 'node:path';
import { z } from 'zod';
import { type Benchmark, isChosen, median, type Options } from '../benchmark.ts';
import { withBundle } from '../bundled.ts';
import { keepFreedMemory, measure, pythonWith } from '../processes.ts';
import { assertSameLosses, hasPeer, jobNames, type Task, tasks, timingSchema } from './protocol.ts';

const oursSchema = timingSchema.extend({ startSeconds: z.number(), operations: z.number() });
const peerSchema = timingSchema.extend({ name: z.string() });

const peerModes = {
  native: ['eager', 'compiled'],
  cuda: ['eager', 'compiled', 'eager+graph', 'compiled+graph'],
};
const layouts = ['contiguous', 'channels_last'];

/** A step of each network beside the same one in PyTorch. A training step includes drawing its data. */
const networks =
  (task: Task): Benchmark =>
  async (options) => {
    const python = pythonWith('torch', 'numpy');
    return withBundle(join(import.meta.dirname, 'ours.ts'), (folder) =>
      jobNames
        .filter((job) => isChosen(`${task}/${job}`, options))
        .map((job) => compare(task, job, options, folder, hasPeer(job) ? python : undefined)),
    );
  };
export const [train, infer] = tasks.map(networks);

function compare(task: Task, job: string, options: Options, folder: string, python?: string) {
  const [threads, { backend }] = [String(options.threads), options];
  const name = `${task}/${job}`;
  const proof = join(folder, `${job}.safetensors`);
  const environment = { SIGLAB_CACHE: join(folder, `${job}-cache`), OMP_NUM_THREADS: threads };
  const command = [process.execPath, join(folder, 'ours.js'), task, job, threads, backend];
  console.error(`${name}: siglab`);
  const cold = measure(oursSchema, [...command, proof], environment);
  const warm = measure(oursSchema, command, environment);

  const timePeers = (python: string, variants: string[]) => {
    console.error(`${name}: PyTorch, ${variants.join('; ')}`);
    const script = join(import.meta.dirname, 'peer.py');
    return measure(
      z.array(peerSchema),
      [python, '-B', script, proof, threads, backend, ...variants],
      { ...environment, ...keepFreedMemory },
    ).map(({ losses, rounds, ...peer }) => {
      assertSameLosses(warm.losses, losses, peer.name);
      return { ...peer, seconds: median(rounds) };
    });
  };
  const modes = peerModes[backend].filter((it) => options.peerCompiles || !it.includes('compiled'));
  const variants = modes.flatMap((mode) => layouts.map((it) => `${mode},${it}`));
  // The host's peak memory says nothing of a GPU, so there the variants can share a process.
  const processes = backend === 'cuda' ? [variants] : variants.map((it) => [it]);
  const peers = python ? processes.flatMap((some) => timePeers(python, some)) : [];
  const fastest = peers.toSorted((a, b) => a.seconds - b.seconds).at(0);
  const peaks = peers.flatMap(({ peakMegabytes }) => peakMegabytes ?? []);
  const seconds = median(warm.rounds);
  return {
    name,
    seconds,
    peer: fastest?.name ?? null,
    peerSeconds: fastest?.seconds ?? null,
    ratio: fastest ? fastest.seconds / seconds : null,
    operations: warm.operations,
    peakMegabytes: warm.peakMegabytes,
    // That of the leanest variant, which need not be the fastest.
    peerPeakMegabytes: peaks.length > 0 ? Math.min(...peaks) : null,
    coldCompileSeconds: cold.startSeconds,
    warmStartSeconds: warm.startSeconds,
    peers,
  };
}
