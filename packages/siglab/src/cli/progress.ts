import type { Monitor } from '@siglab/experiments';
import type { Run } from '@siglab/tracking';
import { Presets, SingleBar } from 'cli-progress';

const millisecondsBetweenLogLines = 10_000;

/** A line for each trial. While it runs, a terminal gets a bar and a log gets plain lines. */
export class Progress implements Monitor {
  private readonly bar;
  private label = '';
  private lastLineMs = 0;
  /** Where each task stood when first heard of, by when its compilation is over. */
  private readonly firstReports = new Map<string, { done: number; atMs: number }>();

  constructor(private readonly stream: NodeJS.WritableStream & { isTTY?: boolean }) {
    // A narrow terminal cuts off the end of the line, so the time left comes before the label.
    const format = '{bar} {status}  {label}';
    const options = { stream, format, barsize: 10, clearOnComplete: true, linewrap: true };
    this.bar = new SingleBar(options, Presets.shades_classic);
  }

  started(label: string): void {
    this.label = label;
    this.lastLineMs = Date.now();
    this.firstReports.clear();
    this.bar.start(1, 0, { label, status: 'starting' });
  }

  progress(task: string, done: number, total: number): void {
    const now = Date.now();
    const first = this.firstReports.get(task) ?? { done, atMs: now };
    this.firstReports.set(task, first);
    const secondsLeft = (((now - first.atMs) / (done - first.done)) * (total - done)) / 1000;
    const left = done > first.done ? `, ${duration(secondsLeft)} left` : '';
    const status = `${task} ${done}/${total}${left}`;

    if (this.stream.isTTY) {
      this.bar.update(done / total, { status });
    } else if (now - this.lastLineMs >= millisecondsBetweenLogLines) {
      this.lastLineMs = now;
      this.writeLine(status);
    }
  }

  ended({ outcome }: Run, { reused }: { reused: boolean }): void {
    this.close();
    if (reused) this.writeLine('reused from an earlier run');
    else if (outcome?.error) this.writeLine(`failed. ${outcome.error}`);
    else if (outcome) this.writeLine(`finished in ${duration(outcome.seconds)}`);
  }

  close(): void {
    this.bar.stop();
  }

  private writeLine(status: string): void {
    this.stream.write(`${this.label}: ${status}\n`);
  }
}

function duration(seconds: number): string {
  if (seconds < 100) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
