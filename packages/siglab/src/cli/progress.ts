import { stripVTControlCharacters } from 'node:util';
import type { Monitor, TrialMonitor } from '@siglab/experiments';
import type { Run } from '@siglab/tracking';
import { MultiBar, Presets, type SingleBar } from 'cli-progress';
import { duration } from './durations.ts';

const millisecondsBetweenLogLines = 10_000;
const mostBars = 8;

/** A line for each trial. While trials run, a terminal gets bars and a log gets plain lines. */
export class Progress implements Monitor {
  private readonly bars;
  private shown = 0;

  constructor(private readonly stream: NodeJS.WritableStream & { isTTY?: boolean }) {
    // A narrow terminal cuts off the end of the line, so the time left comes before the label.
    const format = '{bar} {status}  {label}';
    const options = { stream, format, barsize: 10, clearOnComplete: true, linewrap: true };
    this.bars = new MultiBar({ ...options, forceRedraw: true }, Presets.shades_classic);
  }

  started(label: string): TrialMonitor {
    const statusOf = statusWithTimeLeft();
    let lastLineMs = Date.now();
    let bar = this.newBar(label);
    return {
      progress: (...report) => {
        const status = statusOf(...report);
        if (this.stream.isTTY) {
          bar ??= this.newBar(label);
          bar?.update(report[1] / report[2], { status: onOneLine(status) });
        } else if (Date.now() - lastLineMs >= millisecondsBetweenLogLines) {
          lastLineMs = Date.now();
          this.notify(`${label}: ${status}`);
        }
      },
      ended: (run) => {
        if (bar && this.bars.remove(bar)) this.shown--;
        this.notify(`${label}: ${summaryOf(run)}`);
      },
    };
  }

  notify(sentence: string): void {
    const line = `${onOneLine(sentence)}\n`;
    if (!this.bars.isActive) return void this.stream.write(line);
    this.bars.log(`\x1b[0J${line}`);
    this.bars.update();
    // Whatever the command prints next must not meet a redrawn bar.
    if (this.shown === 0) this.close();
  }

  close(): void {
    if (this.bars.isActive) this.bars.stop();
  }

  private newBar(label: string): SingleBar | undefined {
    if (!this.stream.isTTY || this.shown === mostBars) return undefined;
    this.shown++;
    return this.bars.create(1, 0, { label: onOneLine(label), status: 'running' });
  }
}

function statusWithTimeLeft() {
  /** Where each task stood when first heard of, by when its compilation is over. */
  const firstReports = new Map<string, { done: number; atMs: number }>();
  return (task: string, done: number, total: number) => {
    const now = Date.now();
    const first = firstReports.get(task) ?? { done, atMs: now };
    firstReports.set(task, first);
    const secondsLeft = (((now - first.atMs) / (done - first.done)) * (total - done)) / 1000;
    return `${task} ${done}/${total}${done > first.done ? `, ${duration(secondsLeft)} left` : ''}`;
  };
}

function summaryOf({ outcome, resumedFrom }: Run): string {
  if (outcome?.status === 'finished') {
    return `finished in ${duration(outcome.seconds)}${resumedFrom ? ', from a checkpoint' : ''}`;
  }
  if (!outcome?.error) return 'interrupted';
  return `failed. ${outcome.error}${outcome.transient ? ' It is tried again next time.' : ''}`;
}

/** A user's name for a row must not move the cursor. */
function onOneLine(text: string): string {
  return stripVTControlCharacters(text).replace(/\p{Cc}+/gu, ' ');
}
