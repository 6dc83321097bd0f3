import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '@siglab/core';
import { z } from 'zod';
import { type Benchmark, type Options, isChosen } from '../benchmark.ts';
import { withBundle } from '../bundled.ts';
import { timeCommand } from '../command-line.ts';
import { measure } from '../processes.ts';

const shareSchema = z.object({ seconds: z.number(), trainingSeconds: z.number() });
const noPeer = { peer: null, peerSeconds: null, ratio: null };

const jobs = {
  radio: (options: Options) => shareOfTraining('radio', options),
  digits: (options: Options) => shareOfTraining('digits', options),
  'trial-in-one-round': () => overheadOfTrial('quasi-random'),
  'trial-in-tpe-rounds': () => overheadOfTrial('tpe'),
};

/** What the run store adds to training, and what a trial costs that does nothing. */
export const tracking: Benchmark = async (options) => {
  const rows = [];
  for (const [job, time] of Object.entries(jobs)) {
    const name = `tracking/${job}`;
    if (!isChosen(name, options)) continue;
    console.error(name);
    rows.push({ name, ...(await time(options)), ...noPeer });
  }
  return rows;
};

function shareOfTraining(study: string, { threads, backend }: Options) {
  return withBundle(join(import.meta.dirname, 'ours.ts'), (folder) => {
    // V8 would collect training's own garbage in the event loop's turns, which count as tracking.
    const node = [process.execPath, '--no-minor-gc-task', '--no-incremental-marking-task'];
    const command = [...node, join(folder, 'ours.js'), study, String(threads), backend];
    const environment = { SIGLAB_HOME: join(folder, 'home') };
    // The first run fills the cache of kernels, since compiling would count as training.
    measure(shareSchema, command, environment);
    const share = measure(shareSchema, command, environment);
    return { ...share, percent: (100 * share.seconds) / share.trainingSeconds };
  });
}

/** What one more point adds to a whole sweep on one worker, with its share of search and report. */
async function overheadOfTrial(sampler: string) {
  const [few, many] = [20, 420];
  const time = async (points: number) => {
    const study = join(import.meta.dirname, 'idle-study.ts');
    const flags = ['--over=x=0..1', `--sampler=${sampler}`, `--points=${points}`, '--workers=1'];
    return (await timeCommand(['sweep', study, ...flags], crowd)).seconds;
  };
  return { seconds: ((await time(many)) - (await time(few))) / (many - few) };
}

/** Fills the store with 10,000 runs of other trials. A look-up reads only their names. */
function crowd(home: string): void {
  for (let run = 0; run < 10_000; run++) {
    const id = `20200101T000000000-${sha256(String(run)).slice(0, 16)}-000000`;
    mkdirSync(join(home, 'runs', id), { recursive: true });
  }
}
