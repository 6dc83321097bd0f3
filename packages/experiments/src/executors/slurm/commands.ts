/** The three Slurm commands that every cluster has. Accounting is not needed. */
import { execFile } from 'node:child_process';
import { BadInputError } from '@siglab/core';

/** One task of a job array. */
export interface QueuedTask {
  jobName: string;
  jobId: string;
  /** NaN in the one entry that stands for tasks that were cancelled as they waited. */
  index: number;
  state: string;
  /** Why it waits. */
  reason: string;
}

const finalStates =
  /^(COMPLETED|FAILED|CANCELLED|TIMEOUT|PREEMPTED|NODE_FAIL|BOOT_FAIL|OUT_OF_MEMORY|DEADLINE)$/;

export const isOver = ({ state }: QueuedTask) => finalStates.test(state);

/** The tasks of this user's siglab jobs, with those that ended in the last few minutes. */
export async function readQueue(): Promise<QueuedTask[]> {
  const flags = ['--me', '--all', '--noheader', '--array', '--states=all'];
  const lines = await call('squeue', [...flags, '--format=%j|%F|%K|%T|%r']);
  return [...lines.matchAll(/^(siglab-\w+)\|(\d+)\|(.*)\|(.*)\|(.*)$/gm)].map(
    ([, jobName, jobId, index, state, reason]) => ({
      jobName,
      jobId,
      index: Number(index),
      state,
      reason,
    }),
  );
}

/** The most tasks that one array may have. */
export async function readArrayLimit(): Promise<number> {
  const config = await call('scontrol', ['show', 'config']);
  const limits = [...config.matchAll(/(?:MaxArraySize|max_array_tasks) *= *(\d+)/g)];
  const limit = Math.min(...limits.map(([, size]) => Number(size)));
  if (limit > 0) return limit;
  throw new BadInputError('This cluster allows no job arrays. Ask for a MaxArraySize above 0.');
}

/** Gives the job's id. */
export async function submit(words: string[], environment: NodeJS.ProcessEnv): Promise<string> {
  return (await call('sbatch', ['--parsable', ...words], environment)).trim().split(';')[0];
}

function call(command: string, words: string[], added: NodeJS.ProcessEnv = {}): Promise<string> {
  // Slurm keeps a job's environment on its own disk, where credentials have no place. A user's
  // filters for squeue would hide our jobs.
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(MLFLOW_|SIGLAB_MIRROR$|SQUEUE_|SBATCH_WAIT$)/.test(name),
  );
  const options = { env: { ...Object.fromEntries(kept), ...added }, maxBuffer: Infinity };
  return new Promise((resolve, reject) =>
    execFile(command, words, options, (error, stdout, stderr) => {
      if (!error) resolve(stdout);
      else if (error.code === 'ENOENT') reject(notInstalled(command));
      else reject(new Error(stderr.trim().replace(/\s*\n/g, '; ') || `${command} failed`));
    }),
  );
}

function notInstalled(command: string): BadInputError {
  return new BadInputError(
    `Slurm's ${command} is not on this machine's PATH. Run this on a login node, or leave out --executor slurm.`,
  );
}
