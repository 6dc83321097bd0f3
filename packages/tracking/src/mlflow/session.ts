import { setTimeout } from 'node:timers/promises';
import { BadInputError } from '@siglab/core';
import { hasCode } from '../run-files.ts';
import { Client } from './client.ts';
import { Connection, MlflowError } from './connection.ts';
import type { Entry } from './entry.ts';
import { Mirror } from './mirror.ts';
import type { Settings } from './settings.ts';

export interface Failure {
  id: string;
  error: string;
}

/** A rejection may only mean that another mirror was quicker, so it is tried again at once. */
const retriesWhenRejected = 3;
const longestWaitSeconds = 120;

/**
 * A mirror that retries. What is repeated is a whole push, which first asks what the server has,
 * and never a request, which may have been carried out though its answer was lost.
 */
export class Session {
  readonly connection;
  readonly mirror;
  private readonly hurried = new AbortController();
  private readonly closed = new AbortController();

  constructor(private readonly settings: Settings) {
    this.connection = new Connection(settings, this.closed.signal);
    this.mirror = new Mirror(new Client(this.connection), settings.experiment);
  }

  /** The experiment's page, unless the address has more than an origin, which may be a secret. */
  get link(): string {
    const { origin, pathname } = this.settings.address;
    const { experimentId } = this.mirror;
    return pathname === '/' && experimentId ? `${origin}/#/experiments/${experimentId}` : origin;
  }

  get isHurried(): boolean {
    return this.hurried.signal.aborted;
  }

  survey(): Promise<void> {
    return this.persist(() => this.mirror.survey());
  }

  /** An entry that cannot be read, or that the server rejects, does not hold up the others. */
  async catchUp(entries: Entry[], onProgress?: (done: number) => void): Promise<Failure[]> {
    const failures = [];
    for (const [index, entry] of entries.entries()) {
      if (this.mirror.isCurrent(entry)) continue;
      try {
        await this.persist(() => this.mirror.push(entry));
      } catch (error) {
        if (!(error instanceof Error && concernsOneEntry(error))) throw error;
        failures.push({ id: entry.id, error: error.message });
      }
      onProgress?.(index + 1);
    }
    return failures;
  }

  /** Waits, unless hurried. */
  async rest(ms: number): Promise<void> {
    await setTimeout(ms, undefined, { signal: this.hurried.signal }).catch(() => undefined);
  }

  /** From now on, a server in trouble is not waited for. */
  hurry(): void {
    this.hurried.abort();
  }

  /** Any request under way throws `reason`. */
  async close(reason?: Error): Promise<void> {
    this.closed.abort(reason);
    await this.connection.close();
  }

  private async persist(attempt: () => Promise<void>): Promise<void> {
    for (let failures = 1; ; failures++) {
      const { pointsSent } = this.mirror;
      try {
        return await attempt();
      } catch (error) {
        if (this.mirror.pointsSent > pointsSent) failures = 1;
        if (!(error instanceof MlflowError) || failures > this.retriesAfter(error)) throw error;
        if (error.trouble === 'transient')
          await this.rest(this.waitSeconds(error, failures) * 1000);
      }
    }
  }

  private retriesAfter({ trouble }: MlflowError): number {
    const transient = Math.min(this.settings.retries.most, this.isHurried ? 1 : Infinity);
    return { transient, rejected: retriesWhenRejected, settings: 0 }[trouble];
  }

  /** As in MLflow's own client, the first retry comes at once. */
  private waitSeconds({ details }: MlflowError, failures: number): number {
    const { factorSeconds, jitterSeconds, obeysServer } = this.settings.retries;
    const backoff = factorSeconds * 2 ** (failures - 1) + Math.random() * jitterSeconds;
    const asked = obeysServer ? details.retryAfterSeconds : undefined;
    return Math.min(asked ?? (failures > 1 ? backoff : 0), longestWaitSeconds);
  }
}

function concernsOneEntry(error: Error): boolean {
  if (error instanceof MlflowError) return error.trouble === 'rejected';
  return error instanceof BadInputError || hasCode(error, 'ENOENT', 'EACCES');
}
