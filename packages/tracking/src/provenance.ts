import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { codeHash, projectRoot } from '@siglab/core';
import { z } from 'zod';

export const codeSchema = z.object({
  version: z.string(),
  /** Of the code that really runs, whether or not it is committed. */
  hash: z.string(),
  git: z.object({ commit: z.string(), dirty: z.boolean() }).optional(),
});
type Code = z.infer<typeof codeSchema>;

export const machineSchema = z.object({
  platform: z.string(),
  architecture: z.string(),
  processor: z.string(),
  cores: z.int(),
  memoryBytes: z.number(),
  node: z.string(),
  /** Only where the run used one. */
  gpu: z.string().optional(),
});
type Machine = z.infer<typeof machineSchema>;

export function currentMachine(): Machine {
  return {
    platform: os.platform(),
    architecture: os.arch(),
    processor: os.cpus()[0]?.model ?? 'unknown',
    cores: os.availableParallelism(),
    memoryBytes: os.totalmem(),
    node: process.versions.node,
  };
}

export function currentCode(): Code {
  const { version } = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));
  return { version, hash: codeHash(), git: gitState(projectRoot) };
}

export function gitState(root: string): Code['git'] {
  // Otherwise a copy inside someone else's repository would take on that one's commit.
  if (!existsSync(join(root, '.git'))) return undefined;
  const query = ['--no-optional-locks', 'status', '--porcelain=v2', '--branch'];
  const status = spawnSync('git', query, { cwd: root, encoding: 'utf8' }).stdout ?? '';
  const commit = /^# branch\.oid (\w+)/m.exec(status)?.[1];
  return commit ? { commit, dirty: /^[^#\n]/m.test(status) } : undefined;
}
