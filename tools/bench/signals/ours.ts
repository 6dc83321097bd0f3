/** Times one job on the input in a folder, and leaves its answer there. */
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { patience, workDone } from '@siglab/compute';
import { zeros } from '@siglab/core';
import { joined } from '@siglab/dsp';
import { readNpy } from '@siglab/formats';
import { median } from '../benchmark.ts';
import { roundsSeconds, tables } from './tables.ts';

const [table, name, folder, threads] = process.argv.slice(2);
const path = join(folder, 'input.npy');
const input = existsSync(path) ? readNpy(path) : zeros([0]);
// The rounds stand for a long run, which soon has its kernels compiled.
patience.seconds = 0;

async function round() {
  const [start, used, done] = [performance.now(), process.cpuUsage(), workDone.operations];
  const answer = await tables[table][name].work(input, Number(threads));
  const { user, system } = process.cpuUsage(used);
  const [seconds, cpuSeconds] = [(performance.now() - start) / 1e3, (user + system) / 1e6];
  return { answer, cost: { seconds, cpuSeconds, operations: workDone.operations - done } };
}

async function rounds() {
  const costs = [];
  for (let spent = 0; spent < roundsSeconds; spent += costs[costs.length - 1].cpuSeconds) {
    costs.push((await round()).cost);
  }
  return costs;
}

const { answer, cost } = await round();
const peakMegabytes = process.resourceUsage().maxRSS / 1024;
const joinedAnswer = joined(answer, Float32Array);
writeFileSync(join(folder, 'answer'), joinedAnswer);
// V8 takes several rounds to compile what is hot.
await rounds();
const timed = await rounds();
console.log(
  JSON.stringify({
    seconds: median(timed.map((it) => it.seconds)),
    cpuSeconds: median(timed.map((it) => it.cpuSeconds)),
    peakMegabytes,
    operations: cost.operations,
    bytes: input.values.byteLength + joinedAnswer.byteLength,
  }),
);
