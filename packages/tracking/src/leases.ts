import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { hasCode } from './run-files.ts';

const [beatMs, patienceMs] = [250, 4000];

/** It has a thread of its own, since the work may never give the event loop a turn. */
const heartbeat = `
  const { path, token, beatMs } = require('node:worker_threads').workerData;
  const fs = require('node:fs');
  let beats = 0;
  setInterval(() => fs.writeFile(path, token + ++beats, { flag: 'r+' }, () => {}), beatMs);`;

/**
 * Says who is at work on what, so that it is not done twice. A holder keeps changing its file, and
 * one whose file stands still is dead: that needs no process id and no common clock. A wrong guess
 * costs only time, since both then store the same result.
 */
export class Leases {
  private readonly folder;
  private readonly seen = new Map<string, { beat: string; sinceMs: number }>();

  constructor(home: string) {
    this.folder = join(home, 'leases');
  }

  /** Gives the way to release the lease, unless another holds it. */
  take(key: string): (() => void) | undefined {
    if (this.isHeld(key)) return undefined;
    const [path, token] = [join(this.folder, key), `${randomUUID()} `];
    mkdirSync(this.folder, { recursive: true });
    try {
      writeFileSync(path, token, { flag: 'wx' });
    } catch (error) {
      if (hasCode(error, 'EEXIST')) return undefined;
      throw error;
    }
    const workerData = { path, token, beatMs };
    const heart = new Worker(heartbeat, { eval: true, execArgv: [], workerData });
    heart.unref();
    return () => {
      void heart.terminate();
      if (this.beatOf(key)?.startsWith(token)) rmSync(path, { force: true });
    };
  }

  /** Asked again and again, it finds a dead holder out, and frees the lease. */
  isHeld(key: string): boolean {
    const beat = this.beatOf(key);
    if (beat === undefined) return false;
    const last = this.seen.get(key);
    if (last?.beat !== beat) this.seen.set(key, { beat, sinceMs: performance.now() });
    if (last?.beat !== beat || performance.now() - last.sinceMs < patienceMs) return true;
    rmSync(join(this.folder, key), { force: true });
    return false;
  }

  private beatOf(key: string): string | undefined {
    try {
      return readFileSync(join(this.folder, key), 'utf8');
    } catch (error) {
      if (hasCode(error, 'ENOENT', 'ESTALE')) return undefined;
      throw error;
    }
  }
}
