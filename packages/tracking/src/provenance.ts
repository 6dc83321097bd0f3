import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { sha256 } from '@siglab/core';
import { z } from 'zod';

export const codeSchema = z.object({
  version: z.string(),
  /** Of the code that really runs, whether or not it is committed. */
  hash: z.string(),
  git: z.object({ commit: z.string(), dirty: z.boolean() }).optional(),
});
export type Code = z.infer<typeof codeSchema>;

export const machineSchema = z.object({
  platform: z.string(),
  architecture: z.string(),
  processor: z.string(),
  cores: z.int(),
  memoryBytes: z.number(),
  node: z.string(),
});
export type Machine = z.infer<typeof machineSchema>;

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

/** This file runs from packages/tracking/src, or bundled with its libraries in dist/<build>. */
export function currentCode(): Code {
  const bundled = import.meta.filename.endsWith('.js');
  const root = join(import.meta.dirname, bundled ? '../..' : '../../..');
  const running = bundled
    ? codeFilesIn(import.meta.dirname)
    : [...codeFilesIn(join(root, 'packages')), join(root, 'package-lock.json')];
  return {
    version: JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).version,
    hash: sha256(...running.map((path) => readFileSync(path))),
    git: gitState(root),
  };
}

function codeFilesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /(?<!\.test)\.[jt]s$/.test(name))
    .sort()
    .map((name) => join(folder, name));
}

export function gitState(root: string): Code['git'] {
  // Otherwise a copy inside someone else's repository would take on that one's commit.
  if (!existsSync(join(root, '.git'))) return undefined;
  const query = ['--no-optional-locks', 'status', '--porcelain=v2', '--branch'];
  const status = spawnSync('git', query, { cwd: root, encoding: 'utf8' }).stdout ?? '';
  const commit = /^# branch\.oid (\w+)/m.exec(status)?.[1];
  return commit ? { commit, dirty: /^[^#\n]/m.test(status) } : undefined;
}
