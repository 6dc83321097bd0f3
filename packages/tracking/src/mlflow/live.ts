import { reasonOf } from '@siglab/core';
import { announcements } from '../announcements.ts';
import type { RunStore } from '../run-store.ts';
import { MlflowError } from './connection.ts';
import { entriesIn } from './entries.ts';
import { Session } from './session.ts';
import type { Settings } from './settings.ts';

/** Short work is watched closely, and long work cheaply. */
const restMs = { first: 1000, longest: 10_000 };
/** Reading the store takes turns with training, and may have this share of the time. */
const shareOfTime = 0.005;
/** Once the work is over: how long one answer is waited for, and how long all of them. */
const patienceMs = { answer: 4000, all: 20_000, interrupted: 2000 };

/** Keeps sending what this process stores. It never throws, and warns only once. */
export class LiveMirror {
  private readonly session;
  private readonly ids = new Set<string>();
  private readonly following;
  private readonly startMs = Date.now();
  private hasWarned = false;

  constructor(
    private readonly store: RunStore,
    settings: Settings,
    private readonly notify: (sentence: string) => void,
  ) {
    this.session = new Session(settings);
    announcements.on('stored', this.hear);
    this.following = this.follow();
  }

  /** Sends what is left, if the server is quick about it. */
  async finish(signal?: AbortSignal): Promise<void> {
    const { connection } = this.session;
    const startMs = Date.now();
    const watchdog = setInterval(() => {
      const sinceMs = Date.now() - startMs;
      // An answer may have gone unheard while a trial held the thread, so only this wait counts.
      const isSilent = Math.min(connection.waitedMs, sinceMs) >= patienceMs.answer;
      const isLate = sinceMs >= (signal?.aborted ? patienceMs.interrupted : patienceMs.all);
      if (!isSilent && !isLate) return;
      void this.session.close(connection.error('transient', 'is too slow to wait for.'));
    }, 100);
    announcements.off('stored', this.hear);
    this.session.hurry();
    await this.following;
    clearInterval(watchdog);
    await this.session.close();
  }

  private readonly hear = (home: string, id: string) => {
    if (home === this.store.home) this.ids.add(id);
  };

  private async follow(): Promise<void> {
    let waitMs = restMs.first;
    for (let isLast = false; !isLast;) {
      await this.session.rest(waitMs);
      isLast = this.session.isHurried;
      if (this.ids.size === 0) continue;
      try {
        waitMs = await this.sendChanges();
        if (isLast) this.notify(`Mirrored to MLflow: ${await this.session.link()}`);
      } catch (error) {
        this.warn(reasonOf(error));
        // Repeating a wrong password could lock the account.
        if (error instanceof MlflowError && error.trouble === 'settings') return;
        waitMs = restMs.longest;
      }
    }
  }

  /** Gives how long to rest afterwards. */
  private async sendChanges(): Promise<number> {
    let spentMs = 0;
    const timed = <Result>(read: () => Result) => {
      const startMs = performance.now();
      const result = read();
      spentMs += performance.now() - startMs;
      return result;
    };
    const entries = timed(() => entriesIn(this.store, this.ids));
    const [failure] = await this.session.catchUp(
      entries.map((entry) => ({ ...entry, contents: () => timed(entry.contents) })),
    );
    if (failure) throw new Error(failure.error);
    const usualMs = Math.min(restMs.first + (Date.now() - this.startMs) / 5, restMs.longest);
    return Math.max(usualMs, spentMs / shareOfTime);
  }

  private warn(trouble: string): void {
    if (this.hasWarned) return;
    this.hasWarned = true;
    this.notify(`${trouble} Every run is kept: \`siglab sync\` sends what MLflow lacks.`);
  }
}
