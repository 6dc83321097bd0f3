import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { type Benchmark, isChosen, median } from '../benchmark.ts';

const launcher = join(import.meta.dirname, '..', '..', '..', 'bin', 'siglab.js');
const count = 10_000;
const repeats = 5;

/** Each command, and the text that shows it has read every run. */
const jobs = {
  list: { words: ['runs'], proof: `30 of ${count} runs` },
  filter: {
    words: ['runs', '--where', 'training.steps<=100', '--sort', 'siSnrDb'],
    proof: `30 of ${count / 10} runs`,
  },
  json: { words: ['runs', '--json'], proof: `"total": ${count}` },
};

/** `siglab runs` on 10,000 runs, from the launcher's start to its exit. */
export const runs: Benchmark = async (options) => {
  const home = fs.mkdtempSync(join(tmpdir(), 'siglab-bench-'));
  const siglab = (words: string[]) =>
    execFileSync(process.execPath, [launcher, ...words], {
      env: { ...process.env, SIGLAB_HOME: home, MLFLOW_TRACKING_URI: '' },
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
  try {
    const printed = siglab(['run', 'radio', '--row', 'mixture', '--json']);
    multiply(join(home, 'runs', z.object({ runId: z.string() }).parse(JSON.parse(printed)).runId));
    const chosen = Object.entries(jobs).filter(([job]) => isChosen(`runs/${job}`, options));
    return chosen.map(([job, { words, proof }]) => {
      const times = Array.from({ length: repeats }, () => {
        const start = performance.now();
        if (!siglab(words).includes(proof)) throw new Error(`runs/${job} did not print ${proof}.`);
        return (performance.now() - start) / 1000;
      });
      return {
        name: `runs/${job}`,
        seconds: median(times),
        peer: null,
        peerSeconds: null,
        ratio: null,
      };
    });
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
};

/** Replaces a real run with copies that differ in their seeds, settings and scores. */
function multiply(folder: string): void {
  const [start, outcome] = ['run.json', 'outcome.json'].map((name) =>
    JSON.parse(fs.readFileSync(join(folder, name), 'utf8')),
  );
  fs.rmSync(folder, { recursive: true });
  for (let copy = 0; copy < count; copy++) {
    start.seed = copy;
    start.config.training.steps = 1 + (copy % 1000);
    outcome.metrics.siSnrDb = 20 * Math.sin(copy);
    fs.mkdirSync(folder + copy);
    fs.writeFileSync(join(folder + copy, 'run.json'), JSON.stringify(start, null, 2));
    fs.writeFileSync(join(folder + copy, 'outcome.json'), JSON.stringify(outcome, null, 2));
  }
}
