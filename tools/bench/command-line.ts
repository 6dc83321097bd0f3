import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { currentBuild } from '../build.js';

/** Times a command in a new store, which `prepare` may fill first, and gives what it printed. */
export async function timeCommand(words: string[], prepare?: (home: string) => void) {
  const entry = await currentBuild();
  const home = mkdtempSync(join(tmpdir(), 'siglab-bench-'));
  try {
    prepare?.(home);
    return timeNode([entry, ...words, '--json'], home);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** From the start of a program to its exit, with `home` as its store. */
export function timeNode(words: string[], home: string, cwd?: string, variables = {}) {
  const start = performance.now();
  const printed = execFileSync(process.execPath, words, {
    cwd,
    env: { ...process.env, SIGLAB_HOME: home, MLFLOW_TRACKING_URI: '', ...variables },
    stdio: 'pipe',
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return { seconds: (performance.now() - start) / 1000, printed };
}
