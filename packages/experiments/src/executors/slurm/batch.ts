/** A batch is the folder of one job array: its script, and a file and a log for each task. */
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '@siglab/core';
import { identityOf, readVersioned, writeVersioned } from '@siglab/tracking';
import { z } from 'zod';
import { jobSchema } from '../task.ts';

const batchSchema = z.object({
  tasks: z.array(jobSchema.extend({ ignored: z.array(z.string()).readonly() })),
});
export type BatchTask = z.infer<typeof batchSchema>['tasks'][number];

/** It is the same for every job. Paths reach it as arguments, so nothing in them is ever code. */
const script = `#!/bin/sh
# Arguments: Node.js, the frozen worker, SIGLAB_HOME and the batch's name.
exec "$1" "$2" slurm "$3" "$4" >> "$3/slurm/jobs/$4/$SLURM_ARRAY_TASK_ID.log" 2>&1
`;

export class Batch {
  private readonly folder;

  /** The name is also that of the Slurm job, by which a later command finds it in the queue. */
  constructor(
    home: string,
    readonly name = `siglab-${randomBytes(6).toString('hex')}`,
  ) {
    this.folder = join(home, 'slurm', 'jobs', name);
  }

  get script(): string {
    return join(this.folder, 'job.sh');
  }

  write(tasks: readonly BatchTask[]): void {
    writeVersioned(join(this.folder, 'tasks.json'), { tasks });
    writeAtomically(this.script, script);
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** None, if the job is not one of this store's. */
  tasks(): BatchTask[] {
    const path = join(this.folder, 'tasks.json');
    return existsSync(path) ? readVersioned(path, batchSchema).tasks : [];
  }

  identities(): string[] {
    return this.tasks().map(({ spec }) => identityOf(spec));
  }

  /** What the task said last, for a message. */
  lastWords(index: number): string {
    const log = join(this.folder, `${index}.log`);
    if (!existsSync(log)) return `It left no log in ${this.folder}. Can every node reach that?`;
    const line = readFileSync(log, 'utf8').trim().split('\n').at(-1);
    return `Its log is ${log}${line ? `, which ends: ${line}` : '.'}`;
  }
}
