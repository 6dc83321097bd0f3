import { getOrMake } from '@siglab/core';

/** How fast each task of a trial goes. */
export class Paces {
  private readonly tasks = new Map<
    string,
    { total: number; reports: [done: number, at: number][] }
  >();

  /** Gives for how many seconds the task has been watched. */
  note(task: string, done: number, total: number): number {
    const { reports } = getOrMake(this.tasks, task, () => ({ total, reports: [] }));
    const now = performance.now() / 1000;
    reports.push([done, now]);
    return now - reports[0][1];
  }

  /** Of each task in full. The median pace leaves out compiling, which only one trial pays for. */
  byTask(): Map<string, number> {
    const wholes = [...this.tasks].map(([task, { total, reports }]) => {
      const paces = reports
        .slice(1)
        .map(([done, at], before) => (at - reports[before][1]) / (done - reports[before][0]))
        .filter((pace) => pace > 0 && pace < Infinity)
        .sort((a, b) => a - b);
      return [task, total * (paces.at(Math.floor((paces.length - 1) / 2)) ?? 0)] as const;
    });
    return new Map(wholes);
  }

  get seconds(): number {
    return [...this.byTask().values()].reduce((sum, seconds) => sum + seconds, 0);
  }
}
