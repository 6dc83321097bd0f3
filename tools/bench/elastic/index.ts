import { join } from 'node:path';
import { z } from 'zod';
import { type Benchmark, isChosen, median, type Options } from '../benchmark.ts';
import { withBundle } from '../bundled.ts';
import { keepFreedMemory, measure, pythonWith } from '../processes.ts';
import { jobs } from './jobs.ts';

const timingSchema = z.object({
  rounds: z.array(z.number()),
  peakMegabytes: z.number().nullable(),
});
const oursSchema = timingSchema.extend({ operations: z.number() });
const peerSchema = timingSchema.extend({ difference: z.number() });

/** The two differ in their absorbing layers, and in the gradient of the nodes next to those. */
const mostDifference = 0.05;

/** Modelling and exact gradients on Marmousi-II, beside Deepwave at the same order and boundary width. */
export const elastic: Benchmark = async (options) => {
  const python = pythonWith('deepwave');
  return withBundle(join(import.meta.dirname, 'ours.ts'), (folder) =>
    Object.keys(jobs)
      .filter((job) => isChosen(`elastic/${job}`, options))
      .map((job) => compare(job, options, folder, python)),
  );
};

function compare(job: string, options: Options, folder: string, python?: string) {
  const [name, proof] = [`elastic/${job}`, join(folder, `${job}.safetensors`)];
  const engine = [String(options.threads), options.backend];
  const command = [process.execPath, join(folder, 'ours.js'), job, ...engine];
  console.error(name);
  measure(timingSchema, [...command, proof], {});
  const ours = measure(oursSchema, command, {});
  const script = join(import.meta.dirname, 'peer.py');
  const environment = { OMP_NUM_THREADS: engine[0], ...keepFreedMemory };
  const peer = python && measure(peerSchema, [python, '-B', script, proof, ...engine], environment);
  if (peer && !(peer.difference < mostDifference)) {
    throw new Error(`${name}: Deepwave's answer differs from ours by ${peer.difference}.`);
  }
  const [seconds, peerSeconds] = [median(ours.rounds), peer ? median(peer.rounds) : null];
  return {
    name,
    seconds,
    peer: peer ? 'Deepwave' : null,
    peerSeconds,
    ratio: peerSeconds && peerSeconds / seconds,
    operations: ours.operations,
    peakMegabytes: ours.peakMegabytes,
    peerPeakMegabytes: peer ? peer.peakMegabytes : null,
    difference: peer ? peer.difference : null,
  };
}
