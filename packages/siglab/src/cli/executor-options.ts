import { number, text } from './options.ts';

const running = { group: 'Running trials:' };
const slurm = { group: 'With --executor slurm, for each trial:' };

/** The options of every command that runs many trials. */
export const executorOptions = {
  executor: { ...text, ...running, describe: 'local (default) or slurm' },
  workers: { ...number, ...running, describe: 'The most trials at once; by default one a core' },
  'retry-failed': { type: 'boolean', ...running, describe: 'Run failed trials again' },
  partition: { ...text, ...slurm, describe: 'The partition' },
  time: { ...text, ...slurm, describe: 'The time limit: minutes, or hours:minutes:seconds' },
  memory: { ...text, ...slurm, describe: 'As in 8G' },
  cpus: { ...number, ...slurm, describe: 'Cores, and so threads; 1 by default' },
  gpus: { ...text, ...slurm, describe: 'As in 1 or a100:1; 1 with --backend cuda' },
  account: { ...text, ...slurm, describe: 'The account to charge' },
  qos: { ...text, ...slurm, describe: 'The quality of service' },
  constraint: { ...text, ...slurm, describe: 'Features that the node must have' },
  'array-size': {
    ...number,
    ...slurm,
    describe: "Trials in one job; the cluster's most by default",
  },
} as const;
