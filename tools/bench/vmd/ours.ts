/** Decomposes a file of float32 samples, and writes the modes beside it. */
import { readFileSync, writeFileSync } from 'node:fs';
import { vmd } from '@siglab/dsp';
import { median } from '../benchmark.ts';
import { job, peakMegabytes, timed } from './job.ts';

const [path, threads, backend] = process.argv.slice(2);
const signal = new Float32Array(new Uint8Array(readFileSync(path)).buffer);

// vmdpy measures a change by the energy of its one-sided spectrum, in which an offset counts twice.
const total = signal.reduce((sum, sample) => sum + sample, 0);
const energy = signal.reduce((sum, sample) => sum + sample ** 2, total ** 2 / signal.length);
const settings = { ...job, tolerance: job.tolerance / energy };
const options = {
  threads: Number(threads),
  device: backend === 'cuda' ? backend : 'native',
} as const;
const decompose = () => timed(() => vmd([signal], settings, options)[0]);

const first = await decompose();
const peak = peakMegabytes();
const { modes, centres, iterations } = first.result;
writeFileSync(`${path}.modes`, Buffer.concat(modes.map((mode) => new Uint8Array(mode.buffer))));
const rounds = [];
while (rounds.length < 7) rounds.push({ ...(await decompose()), result: undefined });
console.log(
  JSON.stringify({
    seconds: median(rounds.map(({ seconds }) => seconds)),
    cpuSeconds: median(rounds.map(({ cpuSeconds }) => cpuSeconds)),
    firstSeconds: first.seconds,
    peakMegabytes: peak,
    centres,
    iterations,
  }),
);
