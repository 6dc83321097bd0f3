import { currentBuild } from '../../build.js';
import { type Benchmark, isChosen, median } from '../benchmark.ts';
import { type Job, plainJobs, sizedJobs } from './jobs.ts';
import { inNewFolder, watched } from './watched.ts';

/** Ten times the work and a little more, so that no length is a round one. */
const largeSize = 10.3;
const alone = { peer: null, peerSeconds: null, ratio: null };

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
    const [small, large] = [1, largeSize].map((size) => cost(job, size, 1));
    const growth = {
      timeGrowth: large.seconds / small.seconds,
      memoryGrowth: large.peakMegabytes / small.peakMegabytes,
    };
    return [
      { name, ...small, ...alone },
      { name: `${name}-large`, ...large, ...alone, ...growth },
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
