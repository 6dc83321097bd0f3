// Our side of one job: `ours.ts JOB THREADS BACKEND [PROOF]`. Given a proof's path, it writes the starting
// weights and the first batches there, for the peer, and times nothing but its start.
import { writeFileSync } from 'node:fs';
import { Random } from '@siglab/core';
import { encodeSafetensors } from '@siglab/formats';
import { backends } from '@siglab/nn';
import { z } from 'zod';
import { jobs } from './jobs.ts';
import { jobNames, protocolFor } from './protocol.ts';

const [name, threads, backend, proof] = z
  .tuple([z.enum(jobNames), z.coerce.number(), z.enum(backends), z.string().optional()])
  .parse(process.argv.slice(2));
const protocol = protocolFor(backend);
const job = jobs[name]({ random: Random.fromSeed(1), engine: { backend, threads } });
const { parameters } = job.compiled.getState();

let steps = 0;
const learn = () => job.learn(steps++, job.config.training.learningRate);

const losses = [learn()];
const startSeconds = performance.now() / 1000;
if (job.compiled.backend !== backend) throw new Error(`${name} did not compile.`);
while (steps < protocol.provenSteps) losses.push(learn());

if (proof) writeProof(proof);
const rounds = proof ? [] : timeRounds();
const peakMegabytes = process.resourceUsage().maxRSS / 1024;
console.log(JSON.stringify({ losses, rounds, peakMegabytes, startSeconds }));

function writeProof(path: string) {
  const batches = losses.flatMap((_, step) =>
    Object.entries(job.batch(step)).map(([key, array]) => [`batch.${step}.${key}`, array]),
  );
  const arrays = { ...parameters, ...Object.fromEntries(batches) };
  const metadata = { job: JSON.stringify({ name, protocol, ...job.config }) };
  writeFileSync(path, encodeSafetensors({ arrays, metadata }));
}

function timeRounds(): number[] {
  for (let step = 0; step < protocol.warmUpSteps; step++) learn();
  return Array.from({ length: protocol.rounds }, () => {
    const [firstStep, start] = [steps, performance.now()];
    const elapsed = () => (performance.now() - start) / 1000;
    while (elapsed() < protocol.roundSeconds) learn();
    return elapsed() / (steps - firstStep);
  });
}
