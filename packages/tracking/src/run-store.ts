import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BadInputError, homeFolder, writeAtomically } from '@siglab/core';
import {
  type HistoryPoint,
  historyPointSchema,
  identityOf,
  type Outcome,
  outcomeSchema,
  type Run,
  startSchema,
  type Trial,
} from './run.ts';
import type { Reproduction } from './reproduction.ts';
import { parseOrRefuse, readVersioned, toJson, writeVersioned } from './versioned-json.ts';

/** The one writer of a run's files. */
export interface RunWriter {
  readonly id: string;
  log(step: number, values: Record<string, number>): void;
  saveArtifact(name: string, bytes: Uint8Array): void;
  end(outcome: Omit<Outcome, 'seconds'>): void;
}

/**
 * A folder of runs. Each file has one writer and either appears whole or only grows, so there is no
 * lock and no index, and a process may be killed at any moment.
 */
export class RunStore {
  constructor(readonly home = homeFolder()) {}

  start(trial: Trial): RunWriter {
    const startedAt = new Date();
    const id = newId(startedAt, shortIdentity(trial));
    this.createFolder(id);
    writeVersioned(this.path(id, 'run.json'), { ...trial, startedAt });
    return {
      id,
      log: (step, values) =>
        appendFileSync(
          this.path(id, 'history.jsonl'),
          toJson({ step, timeMs: Date.now(), values }),
        ),
      saveArtifact: (name, bytes) => writeAtomically(this.artifactPath(id, name), bytes),
      end: (outcome) => {
        const seconds = (Date.now() - startedAt.getTime()) / 1000;
        writeVersioned(this.path(id, 'outcome.json'), { ...outcome, seconds });
      },
    };
  }

  read(id: string): Run {
    const start = readVersioned(this.path(id, 'run.json'), startSchema);
    const outcomePath = this.path(id, 'outcome.json');
    const outcome = existsSync(outcomePath) ? readVersioned(outcomePath, outcomeSchema) : undefined;
    return { id, ...start, outcome };
  }

  /** Newest first, and read only as they are asked for. An unreadable run is passed over. */
  *runs(idContaining = ''): Generator<Run> {
    const ids = existsSync(this.path()) ? readdirSync(this.path()) : [];
    const wanted = ids.filter((id) => id.includes(idContaining));
    for (const id of wanted.sort().reverse()) {
      if (!existsSync(this.path(id, 'run.json'))) continue;
      try {
        yield this.read(id);
      } catch (error) {
        if (!(error instanceof BadInputError)) throw error;
      }
    }
  }

  findFinished(trial: Trial): Run | undefined {
    for (const run of this.runs(shortIdentity(trial))) {
      if (run.outcome?.status === 'finished' && identityOf(run) === identityOf(trial)) return run;
    }
    return undefined;
  }

  history(id: string): HistoryPoint[] {
    const path = this.path(id, 'history.jsonl');
    if (!existsSync(path)) return [];
    // What follows the last newline is nothing, or a line that a kill cut short.
    const lines = readFileSync(path, 'utf8').split('\n').slice(0, -1);
    return lines.map((line) => parseOrRefuse(path, line, historyPointSchema));
  }

  /** The artifact's path, if the run saved it. */
  findArtifact(id: string, name: string): string | undefined {
    const path = this.artifactPath(id, name);
    return existsSync(path) ? path : undefined;
  }

  /** Stores the tables with the page that was drawn from them, and gives the page's path. */
  saveReport(reproduction: Reproduction, html: string): string {
    const folder = join(this.home, 'reports', newId(new Date(), reproduction.profile));
    writeVersioned(join(folder, 'tables.json'), reproduction);
    writeAtomically(join(folder, 'report.html'), html);
    return join(folder, 'report.html');
  }

  private createFolder(id: string): void {
    try {
      mkdirSync(this.path(id), { recursive: true });
    } catch (cause) {
      throw new BadInputError(
        `Runs cannot be stored in ${this.home}. Set SIGLAB_HOME to a folder that you can write to.`,
        { cause },
      );
    }
  }

  private artifactPath(id: string, name: string): string {
    if (!/^\w[\w .+-]*$/.test(name)) {
      throw new BadInputError(
        `"${name}" cannot name an artifact. Use letters, digits, spaces and _ . + - only.`,
      );
    }
    return this.path(id, 'artifacts', name);
  }

  private path(...parts: string[]): string {
    return join(this.home, 'runs', ...parts);
  }
}

/** Part of a run's id, so that earlier attempts at a trial are found without opening any file. */
function shortIdentity(trial: Trial): string {
  return identityOf(trial).slice(0, 10);
}

/** Sorts by time, and is unique across machines without asking them. */
function newId(time: Date, label: string): string {
  const stamp = time.toISOString().replace(/[-:.Z]/g, '');
  return `${stamp}-${label}-${randomBytes(3).toString('hex')}`;
}
