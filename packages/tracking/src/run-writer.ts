import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { writeAtomically } from '@siglab/core';
import { checkpointName, encodeStage, type SavedStage } from './checkpoint-files.ts';
import { appendHistory, readHistory } from './history.ts';
import { artifactNames } from './presentation.ts';
import { artifactPath, artifactsIn, hasCode } from './run-files.ts';
import type { Ending, HistoryPoint, Run, Trial } from './run.ts';
import { writeVersioned } from './versioned-json.ts';

/** A stage of a trial that can go on from where an earlier run stopped. */
export interface Checkpoint {
  /** What that run saved last. The history that it had logged by then is restored. */
  readonly saved?: Uint8Array;
  /** Replaces what is saved. */
  save(bytes: Uint8Array): void;
  /** The same, unless saving has taken more than its share of the run's time. */
  saveIfDue(encode: () => Uint8Array): void;
}

/** Only epochs of a few seconds come too fast for this. */
const savingBudget = { freeMs: 2, share: 0.0005, longestGapMs: 60_000 };

/** The one writer of a run's files. */
export class RunWriter {
  readonly id;
  private readonly backendsUsed = new Set<string>();
  private readonly shared: string[] = [];
  private points = 0;
  private stages = 0;
  private savingMs = 0;
  private savedAtMs = 0;

  /** `inherited` holds the checkpoints of earlier attempts at the trial, the newest first. */
  constructor(
    private readonly folder: string,
    trial: Trial,
    private readonly startedAt: Date,
    private readonly inherited: readonly SavedStage[],
  ) {
    this.id = basename(folder);
    const resumedFrom = inherited[0] && basename(inherited[0].folder);
    despitePruning(() =>
      writeVersioned(join(folder, 'run.json'), { ...trial, startedAt, resumedFrom }),
    );
  }

  log(step: number, values: Record<string, number>): void {
    this.append([{ step, timeMs: Date.now(), values }]);
  }

  ranOn(backend: string): void {
    this.backendsUsed.add(backend);
  }

  saveArtifact(name: string, bytes: Uint8Array): void {
    despitePruning(() => writeAtomically(artifactPath(this.folder, name), bytes));
  }

  /** Takes on the history and the arrays of a run whose shared result this one uses. */
  adopt({ id, outcome }: Run): void {
    const folder = join(dirname(this.folder), id);
    const backendsUsed = outcome?.backendsUsed ?? [];
    this.restore({ folder, history: readHistory(folder), backendsUsed });
    this.shared.push(id);
  }

  /** Whether removing the run would lose no work. */
  get isBlank(): boolean {
    return this.stages === 0;
  }

  /** Begins the next stage. A trial runs again from its top, so the order names the stages. */
  checkpoint(): Checkpoint {
    const name = checkpointName(this.stages++);
    const firstPoint = this.points;
    const save = (bytes: Uint8Array) => {
      const backendsUsed = [...this.backendsUsed];
      const file = encodeStage({ points: [firstPoint, this.points], backendsUsed }, bytes);
      despitePruning(() => writeAtomically(join(this.folder, name), file));
    };
    const saveIfDue = (encode: () => Uint8Array) => {
      const startMs = Date.now();
      if (!this.isDue(startMs)) return;
      save(encode());
      this.savedAtMs = Date.now();
      this.savingMs += this.savedAtMs - startMs;
    };
    const stage = this.inherited.find((it) => it.name === name);
    if (stage) {
      this.restore(stage);
      save(stage.bytes);
      rmSync(join(stage.folder, name), { force: true });
    }
    return { saved: stage?.bytes, save, saveIfDue };
  }

  end(ending: Ending): void {
    const seconds = (Date.now() - this.startedAt.getTime()) / 1000;
    const shared = this.shared.length > 0 ? this.shared : undefined;
    const outcome = {
      metrics: {},
      backendsUsed: [...this.backendsUsed],
      seconds,
      shared,
      ...ending,
    };
    despitePruning(() => writeVersioned(join(this.folder, 'outcome.json'), outcome));
  }

  private isDue(nowMs: number): boolean {
    const { freeMs, share, longestGapMs } = savingBudget;
    const allowedMs = freeMs + share * (nowMs - this.startedAt.getTime());
    return this.savingMs <= allowedMs || nowMs - this.savedAtMs >= longestGapMs;
  }

  private restore({ folder, history, backendsUsed }: Omit<SavedStage, 'name' | 'bytes'>): void {
    this.append(history);
    for (const backend of backendsUsed) this.ranOn(backend);
    for (const name of artifactsIn(folder)) {
      if (name === artifactNames.sharedResult || existsSync(artifactPath(this.folder, name)))
        continue;
      this.saveArtifact(name, readFileSync(artifactPath(folder, name)));
    }
  }

  private append(points: readonly HistoryPoint[]): void {
    appendHistory(this.folder, points);
    this.points += points.length;
  }
}

/** Another process that ends the same trial takes this run for dead, and removes its draft. */
function despitePruning(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ESTALE')) throw error;
    write();
  }
}
