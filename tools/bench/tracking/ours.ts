// Runs a study's default trial at the quick size, where tracking weighs most, and prints how its time
// divides. The share is too small to show as a difference of two timings, so each call is timed.
import { runTrial, type Study, studyNamed, type TrialContext } from '@siglab/experiments';

const [name, threads, backend] = process.argv.slice(2);
const study = studyNamed(name);
let [trackingMs, trialMs] = [0, 0];

function timed<Inputs extends unknown[]>(call: (...inputs: Inputs) => void) {
  return (...inputs: Inputs) => {
    const start = performance.now();
    call(...inputs);
    trackingMs += performance.now() - start;
  };
}

function timedContext(context: TrialContext): TrialContext {
  return {
    ...context,
    log: timed(context.log),
    saveArray: timed(context.saveArray),
    saveModel: timed(context.saveModel),
    async progress(...report) {
      const start = performance.now();
      await context.progress(...report);
      trackingMs += performance.now() - start;
    },
    checkpoint() {
      const { save, saveIfDue } = context.checkpoint();
      return { save: timed(save), saveIfDue: timed(saveIfDue) };
    },
  };
}

const trial: Study['trial'] = async (config, context, data) => {
  const start = performance.now();
  const metrics = await study.trial(config, timedContext(context), data);
  trialMs = performance.now() - start;
  return metrics;
};

let startMs = 0;
const monitor = {
  started() {
    startMs = performance.now();
    return { progress() {}, ended() {} };
  },
  notify() {},
};
const { outcome } = await runTrial(
  { ...study, trial },
  { threads: Number(threads), backend, monitor },
);
if (outcome?.status !== 'finished') throw new Error(outcome?.error);
const trainingMs = trialMs - trackingMs;
const wholeMs = performance.now() - startMs;
console.log(
  JSON.stringify({ seconds: (wholeMs - trainingMs) / 1000, trainingSeconds: trainingMs / 1000 }),
);
