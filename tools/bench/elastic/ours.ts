// Our side of one job: `ours.ts JOB THREADS BACKEND [PROOF]`. Given a proof's path, it writes the
// model and its own answer there, for the peer, and times nothing.
import { writeFileSync } from 'node:fs';
import { workDone } from '@siglab/compute';
import type { NdArray } from '@siglab/core';
import { elasticPropagator, readMarmousi, ricker } from '@siglab/datasets';
import { encodeSafetensors } from '@siglab/formats';
import { jobs, rounds, settings, surveyOf } from './jobs.ts';

const [name, threads, device, proof] = process.argv.slice(2);
const job = jobs[name];
const model = readMarmousi(job.window);
const wavelet = ricker(settings.frequencyHz, settings.stepSeconds, job.steps);
const propagator = elasticPropagator(surveyOf(job), {
  backend: device === 'cuda' ? 'cuda' : 'native',
  threads: Number(threads),
  fixedDensity: !job.by.includes('density'),
});

/** The loss is half the records' energy. */
function run(): NdArray[] {
  if (job.by.length === 0) return [propagator.record(model, wavelet)];
  const gradient = propagator.gradient(model, wavelet, (records) => records.values);
  return job.by.map((it) => gradient[it]);
}

if (proof) {
  // A strong source keeps the gradient of that loss within float32.
  wavelet.values.forEach((it, i, values) => (values[i] = 1e10 * it));
  const answers = Object.fromEntries(run().map((it, i) => [`answer.${i}`, it]));
  const metadata = { job: JSON.stringify({ ...job, ...settings, rounds }) };
  writeFileSync(proof, encodeSafetensors({ arrays: { ...model, wavelet, ...answers }, metadata }));
}
const seconds = Array.from({ length: proof ? 0 : rounds + 1 }, () => {
  const start = performance.now();
  run();
  return (performance.now() - start) / 1000;
});
const peakMegabytes = process.resourceUsage().maxRSS / 1024;
console.log(
  JSON.stringify({
    rounds: seconds.slice(1),
    operations: workDone.operations / (rounds + 1),
    peakMegabytes,
  }),
);
