import { appendFileSync, writeFileSync } from 'node:fs';
import type { Block } from '@siglab/dsp';

/** Blocks in a row that fared alike. */
export interface BlockRun {
  firstSample: number;
  samples: number;
  /** `unlocked` holds a signal that was not decoded, and `noise` holds none. */
  state: Block['state'];
  locked: boolean;
  /** Those in lock, from 1. */
  sources: number[];
}

/** Writes a row of a CSV file for every block, and keeps only where things changed. */
export class BlockLog {
  readonly runs: BlockRun[] = [];
  private rows: string[] = [];

  constructor(
    private readonly path: string,
    private readonly samples: number,
  ) {
    writeFileSync(path, 'firstSample,samples,state,source1,source2\n');
  }

  get position(): number {
    const last = this.runs.at(-1);
    return last ? last.firstSample + last.samples : 0;
  }

  /** The next block, which ends at this sample of the capture. */
  add(end: number, state: Block['state'], streams: readonly number[]): void {
    const firstSample = this.position;
    const samples = Math.min(Math.round(end), this.samples) - firstSample;
    if (samples <= 0) return;
    const sources = streams.map((stream) => stream + 1).sort();
    const flags = [1, 2].map((source) => Number(sources.includes(source)));
    if (this.rows.push(`${[firstSample, samples, state, ...flags].join()}\n`) >= 1000) this.flush();
    const last = this.runs.at(-1);
    if (last?.state === state && last.sources.join() === sources.join()) last.samples += samples;
    else this.runs.push({ firstSample, samples, state, locked: state === 'locked', sources });
  }

  flush(): void {
    appendFileSync(this.path, this.rows.join(''));
    this.rows = [];
  }
}
