import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { BadInputError, homeFolder } from '@siglab/core';
import { announcements } from './announcements.ts';
import { isCheckpoint, savedStagesIn } from './checkpoint-files.ts';
import { readHistory } from './history.ts';
import { artifactPath, artifactsIn, isDraft, isFullDisk, namesIn } from './run-files.ts';
import { RunWriter } from './run-writer.ts';
import {
  type Ending,
  type HistoryPoint,
  identityOf,
  isSettled,
  outcomeSchema,
  type Run,
  startSchema,
  type Trial,
  type TrialSpec,
} from './run.ts';
import { readVersioned, writeVersioned } from './versioned-json.ts';

/**
 * A folder of runs. Each file has one writer and either appears whole or only grows, so there is no
 * lock and no index, and a process may be killed at any moment.
 */
export class RunStore {
  constructor(readonly home = homeFolder()) {}

  /** Starts a run. It takes over from the `earlier` attempts at its trial that did not end. */
  start(trial: Trial, earlier: readonly string[] = []): RunWriter {
    const attempts = [...this.readAll(earlier)];
    const inherited = attempts
      .filter((run) => !isSettled(run) && givesSameBits(run.machine, trial.machine))
      .flatMap(({ id }) => savedStagesIn(this.path(id)));
    const startedAt = new Date();
    const id = newId(startedAt, shortIdentity(trial));
    this.createFolder(id);
    const writer = new RunWriter(this.path(id), trial, startedAt, inherited);
    for (const { id, outcome } of attempts) {
      if (!outcome) this.endFromOutside(id, { status: 'interrupted' });
    }
    announcements.emit('stored', this.home, id);
    return writer;
  }

  /** Records the end of a run whose process is gone. The run's own word, if any, wins. */
  endFromOutside(id: string, ending: Ending): void {
    const startedMs = Date.parse(this.read(id).startedAt);
    const seconds = (statSync(this.path(id)).mtimeMs - startedMs) / 1000;
    const outcome = { metrics: {}, backendsUsed: [], seconds: Math.max(0, seconds), ...ending };
    try {
      writeVersioned(this.path(id, 'postmortem.json'), outcome);
    } catch (error) {
      // The run then stays without an outcome, as if it had been killed.
      if (!isFullDisk(error)) throw error;
    }
  }

  /** Removes the checkpoints and drafts of runs whose trial is settled. */
  prune(ids: readonly string[]): void {
    const stillborn = ids.filter((id) => !existsSync(this.path(id, 'run.json')));
    for (const id of stillborn) rmSync(this.path(id), { recursive: true, force: true });
    for (const folder of ids.flatMap((id) => [this.path(id), this.path(id, 'artifacts')])) {
      const names = namesIn(folder).filter((name) => isDraft(name) || isCheckpoint(name));
      for (const name of names) rmSync(join(folder, name), { force: true });
    }
  }

  /** Its record goes first, so that a half-deleted run is never taken for a whole one. */
  delete(id: string): void {
    rmSync(this.path(id, 'run.json'), { force: true });
    rmSync(this.path(id), { recursive: true, force: true });
  }

  read(id: string): Run {
    const start = readVersioned(this.path(id, 'run.json'), startSchema);
    const ends = [this.path(id, 'outcome.json'), this.path(id, 'postmortem.json')];
    const end = ends.find((path) => existsSync(path));
    const outcome = end === undefined ? undefined : readVersioned(end, outcomeSchema);
    return { id, ...start, outcome };
  }

  /** Newest first, and read only as they are asked for. An unreadable run is passed over. */
  runs(idContaining = ''): Generator<Run> {
    const ids = namesIn(this.path()).filter((id) => id.includes(idContaining));
    return this.readAll(newestFirst(ids));
  }

  /** The ids of each trial's runs, newest first. One listing serves all, and no file is opened. */
  attemptsAt(trials: readonly TrialSpec[]): string[][] {
    const keys = trials.map(shortIdentity);
    const found = new Map<string, string[]>(keys.map((key) => [key, []]));
    for (const id of namesIn(this.path())) found.get(id.split('-')[1])?.push(id);
    return keys.map((key) => newestFirst(found.get(key) ?? []));
  }

  /** Those of the runs that can be read. */
  *readAll(ids: readonly string[]): Generator<Run> {
    for (const id of ids) {
      if (!existsSync(this.path(id, 'run.json'))) continue;
      try {
        yield this.read(id);
      } catch (error) {
        if (!(error instanceof BadInputError)) throw error;
      }
    }
  }

  folderOf(id: string): string {
    return this.path(id);
  }

  history(id: string): HistoryPoint[] {
    return readHistory(this.path(id));
  }

  /** The names of the artifacts that the run has saved. */
  artifacts(id: string): string[] {
    return artifactsIn(this.path(id));
  }

  /** The artifact's path, if the run saved it. */
  findArtifact(id: string, name: string): string | undefined {
    const path = artifactPath(this.path(id), name);
    return existsSync(path) ? path : undefined;
  }

  private createFolder(id: string): void {
    try {
      mkdirSync(this.path(id), { recursive: true });
    } catch (cause) {
      if (isFullDisk(cause)) throw cause;
      throw new BadInputError(
        `Runs cannot be stored in ${this.home}. Set SIGLAB_HOME to a folder that you can write to.`,
        { cause },
      );
    }
  }

  private path(...parts: string[]): string {
    return join(this.home, 'runs', ...parts);
  }
}

const newestFirst = (ids: string[]) => ids.sort().reverse();

/** Part of a run's id, so that earlier attempts at a trial are found without opening any file. */
function shortIdentity(trial: TrialSpec): string {
  return identityOf(trial).slice(0, 16);
}

function givesSameBits(one: Trial['machine'], other: Trial['machine']): boolean {
  return (['architecture', 'vectorBits', 'gpu'] as const).every((key) => one[key] === other[key]);
}

/** Sorts by time, and is unique across machines without asking them. */
function newId(time: Date, label: string): string {
  const stamp = time.toISOString().replace(/[-:.Z]/g, '');
  return `${stamp}-${label}-${randomBytes(3).toString('hex')}`;
}
