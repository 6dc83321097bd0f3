import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { codeHash, projectRoot, sha256 } from '@siglab/core';
import { z } from 'zod';

const studySourceSchema = z.object({
  /** Of the file and all that it imports. */
  hash: z.string(),
  /** A study that was given as an object has neither path. */
  file: z.string().optional(),
  /** A copy that no edit can reach, for other processes to load. */
  frozen: z.string().optional(),
});
export type StudySource = z.infer<typeof studySourceSchema>;

export const codeSchema = z.object({
  version: z.string(),
  /** Of the code that really runs, whether or not it is committed. */
  hash: z.string(),
  git: z.object({ commit: z.string(), dirty: z.boolean() }).optional(),
  /** Only for a user's own study. `hash` covers it too. */
  study: studySourceSchema.optional(),
});
type Code = z.infer<typeof codeSchema>;

export const machineSchema = z.object({
  platform: z.string(),
  architecture: z.string(),
  processor: z.string(),
  cores: z.int(),
  memoryBytes: z.number(),
  node: z.string(),
  /** The width of the native backend's vectors, on which the last bits depend. */
  vectorBits: z.int().optional(),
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

/** Machines of one type give the same bits. */
export function isSameMachineType(one: Machine, other: Machine | undefined): boolean {
  const type = ['platform', 'architecture', 'processor', 'vectorBits', 'gpu'] as const;
  return type.every((key) => one[key] === other?.[key]);
}

let builtIn: Code | undefined;

export function currentCode(study?: StudySource): Code {
  builtIn ??= {
    version: JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8')).version,
    hash: codeHash(),
    git: gitState(projectRoot),
  };
  return study ? { ...builtIn, hash: sha256(builtIn.hash, study.hash), study } : builtIn;
}

/** A remote's address may hold a password, so it is never asked for. */
export function gitState(root: string): Code['git'] {
  // Otherwise a copy inside someone else's repository would take on that one's commit.
  if (!existsSync(join(root, '.git'))) return undefined;
  const query = ['--no-optional-locks', 'status', '--porcelain=v2', '--branch'];
  const status = spawnSync('git', query, { cwd: root, encoding: 'utf8' }).stdout ?? '';
  const commit = /^# branch\.oid (\w+)/m.exec(status)?.[1];
  return commit ? { commit, dirty: /^[^#\n]/m.test(status) } : undefined;
}
