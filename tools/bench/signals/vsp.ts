import { Random } from '@siglab/core';
import { layeredVspSchema, randomVsp } from '@siglab/datasets';
import {
  fkDefaults,
  fkFilter,
  medianDefaults,
  medianFilter,
  separateByContinuation,
} from '@siglab/dsp';
import type { Job, Jobs } from './job.ts';

/** Nothing else separates by continuation, so it has no peer. */
const methods = {
  'f-k': { separate: fkFilter, call: 'vsp.fk_filter' },
  median: { separate: medianFilter, call: 'vsp.median_filter' },
  improved: { separate: separateByContinuation, call: undefined },
};

/** Traces, samples, their interval in seconds, and the metres between traces. */
const gathers = [
  [24, 501, 1e-3, 10],
  [400, 4000, 5e-4, 5],
  [1001, 3001, 1e-3, 2],
];

function job(
  { separate, call }: (typeof methods)[keyof typeof methods],
  [traces, samples, intervalSeconds, spacingMetres]: number[],
): Job {
  const model = { traces, samples, intervalSeconds, spacingMetres, snrDb: 40, gainError: 0.05 };
  const depthsMetres = Array.from({ length: traces }, (_, i) => i * spacingMetres);
  const settings = { ...fkDefaults, ...medianDefaults };
  return {
    input: () => randomVsp(layeredVspSchema.parse(model), Random.fromSeed(0)).gather.traces,
    work(input, threads) {
      const gather = { traces: input, intervalSeconds, depthsMetres };
      const { up, down } = separate(gather, undefined, { threads });
      return [up.values, down.values];
    },
    peer: call === undefined ? call : { name: 'SciPy', call, settings, tolerance: 1e-3 },
  };
}

export const vsp: Jobs = Object.fromEntries(
  Object.entries(methods).flatMap(([name, method]) =>
    gathers.map((gather) => [`${name}-${gather[0]}x${gather[1]}`, job(method, gather)]),
  ),
);
