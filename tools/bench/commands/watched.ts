import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { projectRoot } from '@siglab/core';
import { z } from 'zod';
import { timeNode } from '../command-line.ts';

const usageSchema = z.object({
  pid: z.number(),
  seconds: z.number(),
  processorSeconds: z.number(),
  megabytes: z.number(),
  peakMegabytes: z.number(),
});

/** Runs the launcher in a folder that is also its store, and notes what its processes use. */
export function watched(words: string[], folder: string) {
  const log = join(folder, 'usage.jsonl');
  writeFileSync(log, '');
  const watcher = new URL('usage.js', import.meta.url).href;
  const variables = { SIGLAB_BENCH_USAGE: log, NODE_OPTIONS: `--import=${watcher}` };
  const launcher = join(projectRoot, 'bin', 'siglab.js');
  const { seconds, printed } = timeNode([launcher, ...words], folder, folder, variables);
  const lines = readFileSync(log, 'utf8').trim().split('\n');
  return { seconds, printed, usages: lines.map((line) => usageSchema.parse(JSON.parse(line))) };
}

export function inNewFolder<Result>(use: (folder: string) => Result): Result {
  const folder = mkdtempSync(join(tmpdir(), 'siglab-bench-'));
  try {
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
