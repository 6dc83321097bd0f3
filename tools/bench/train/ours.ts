// Our side of one job: `ours.ts TASK JOB THREADS BACKEND [PROOF]`. Given a proof's path, it writes the starting
// weights and the first batches there, for the peer, and times nothing but its start.
import { writeFileSync } from 'node:fs';
import { workDone } from '@siglab/compute';
import { Random } from '@siglab/core';
import { encodeSafetensors } from '@siglab/formats';
import { backends } from '@siglab/nn';
import { z } from 'zod';
import { jobs } from './jobs.ts';
import { jobNames, protocolFor, tasks } from './protocol.ts';

const [task, name, threads, backend, proof] = z
  .tuple([
    z.enum(tasks),
    z.enum(jobNames),
    z.coerce.number(),
    z.enum(backends),
    z.string().optional(),
  ])
  .parse(process.argv.slice(2));
const protocol = protocolFor(backend);
const job = jobs[name]({ random: Random.fromSeed(1), engine: { backend, threads } });

let steps = 0;
const step = () => job.steps[task](steps++);

const losses = [step()];
const startSeconds = performance.now() / 1000;
if (job.backends().some((it) => it !== backend)) throw new Error(`${name} did not compile.`);
while (steps < protocol.provenSteps) losses.push(step());

if (proof) writeProof(proof);
const rounds = proof ? [] : timeRounds();
const peakMegabytes = process.resourceUsage().maxRSS / 1024;
const operations = workDone.operations / steps;
console.log(JSON.stringify({ losses, rounds, operations, peakMegabytes, startSeconds }));

function writeProof(path: string) {
  const batches = losses.flatMap((_, i) =>
    Object.entries(job.batch(i)).map(([key, array]) => [`batch.${i}.${key}`, array]),
  );
  const arrays = { ...job.parameters, ...Object.fromEntries(batches) };
  const metadata = { job: JSON.stringify({ task, name, protocol, ...job.config }) };
  writeFileSync(path, encodeSafetensors({ arrays, metadata }));
}

function timeRounds(): number[] {
  for (let i = 0; i < protocol.warmUpSteps; i++) step();
  return Array.from({ length: protocol.rounds }, () => {
    const [firstStep, start] = [steps, performance.now()];
    const elapsed = () => (performance.now() - start) / 1000;
    while (elapsed() < protocol.roundSeconds) step();
    return elapsed() / (steps - firstStep);
  });
}
