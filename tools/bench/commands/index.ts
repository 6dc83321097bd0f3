import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { currentBuild } from '../../build.js';
import { type Benchmark, isChosen, median } from '../benchmark.ts';
import { measure, pythonWith } from '../processes.ts';
import { type Job, plainJobs, sizedJobs } from './jobs.ts';
import { inNewFolder, watched } from './watched.ts';

/** Ten times the work and a little more, so that no length is a round one. */
const largeSize = 10.3;
const alone = { peer: null, peerSeconds: null, ratio: null };
/** No library does what the other commands do. */
const peers: Record<string, string> = {
  'commands/inspect-wav': 'SciPy',
  'commands/simulate': 'Deepwave',
};
const peakSchema = z.object({ peakMegabytes: z.number().nullable() });

/** A large job's `timeGrowth` and `memoryGrowth` are its figures over the small one's. */
export const commands: Benchmark = async (options) => {
  await currentBuild();
  const chosen = (jobs: Record<string, Job>) =>
    Object.entries(jobs)
      .map(([name, job]) => ({ name: `commands/${name}`, job }))
      .filter(({ name }) => isChosen(name, options));
  const plain = chosen(plainJobs).map(({ name, job }) => ({ name, ...cost(job, 1, 7), ...alone }));
  const sized = chosen(sizedJobs).flatMap(({ name, job }) => {
    console.error(name);
    const [small, large] = [1, largeSize].map((size) => cost(job, size, name in peers ? 3 : 1));
    const growth = {
      timeGrowth: large.seconds / small.seconds,
      memoryGrowth: large.peakMegabytes / small.peakMegabytes,
    };
    return [
      { name, ...small, ...beside(name, 1, small.seconds) },
      { name: `${name}-large`, ...large, ...beside(name, largeSize, large.seconds), ...growth },
    ];
  });
  return [...plain, ...sized];
};

/**
 * From the launcher's start to its exit, in a new store. Memory and processor time are summed over
 * the command and its workers. Kernels that are not yet in the cache are compiled on the clock.
 */
function cost(job: Job, size: number, repeats: number) {
  const runs = Array.from({ length: repeats }, () =>
    inNewFolder((folder) => {
      const words = job({ size, folder, siglab: (first) => watched(first, folder).printed });
      const { seconds, usages } = watched(words, folder);
      return { seconds, processes: [...new Map(usages.map((it) => [it.pid, it])).values()] };
    }),
  );
  const total = (key: 'processorSeconds' | 'peakMegabytes') =>
    median(runs.map(({ processes }) => processes.reduce((sum, it) => sum + it[key], 0)));
  return {
    seconds: median(runs.map(({ seconds }) => seconds)),
    processorSeconds: total('processorSeconds'),
    peakMegabytes: total('peakMegabytes'),
  };
}

/** The same job as a Python script, on the same input. */
function beside(name: string, size: number, seconds: number) {
  const python = name in peers && pythonWith(peers[name].toLowerCase());
  if (!python) return alone;
  const job = name.replace('commands/', '');
  return inNewFolder((folder) => {
    const file = join(folder, ...sizedJobs[job]({ size, folder, siglab: String }).slice(-1));
    if (job === 'simulate') writeFileSync(file, JSON.stringify(parse(readFileSync(file, 'utf8'))));
    const script = [python, '-B', join(import.meta.dirname, 'peer.py'), job, file];
    const runs = Array.from({ length: 3 }, () => {
      const start = performance.now();
      const { peakMegabytes } = measure(peakSchema, script, {});
      return { peakMegabytes, seconds: (performance.now() - start) / 1000 };
    });
    const peerSeconds = median(runs.map((it) => it.seconds));
    const peerPeakMegabytes = runs[0].peakMegabytes;
    return { peer: peers[name], peerSeconds, ratio: peerSeconds / seconds, peerPeakMegabytes };
  });
}
