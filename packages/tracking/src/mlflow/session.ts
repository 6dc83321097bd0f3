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

export type Progress = (done: number, total: number) => void;

/** A rejection may only mean that another mirror was quicker, so it is tried again at once. */
const retriesWhenRejected = 3;
const longestWaitSeconds = 120;
const lanes = 4;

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
  async link(): Promise<string> {
    const { origin, pathname } = this.settings.address;
    if (pathname !== '/') return origin;
    return `${origin}/#/experiments/${await this.mirror.experimentId()}/runs`;
  }

  get isHurried(): boolean {
    return this.hurried.signal.aborted;
  }

  survey(): Promise<void> {
    return this.persist(() => this.mirror.survey());
  }

  /** An entry that cannot be read, or that the server rejects, does not hold up the others. */
  async catchUp(entries: Entry[], onProgress?: Progress): Promise<Failure[]> {
    this.mirror.forgetExperiment();
    const failures: Failure[] = [];
    let done = 0;
    const send = async (entry: Entry) => {
      try {
        if (!this.mirror.isCurrent(entry)) await this.persist(() => this.mirror.push(entry));
      } catch (error) {
        if (!(error instanceof Error && concernsOneEntry(error))) throw error;
        failures.push({ id: entry.id, error: error.message });
      }
      onProgress?.(++done, entries.length);
    };
    // A child needs its parent's id on the server.
    const tops = entries.filter(({ parentId }) => !parentId);
    const children = entries.filter(({ parentId }) => parentId);
    await inLanes(tops, send);
    await inLanes(children, send);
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
        this.mirror.forgetExperiment();
        if (this.mirror.pointsSent > pointsSent) failures = 1;
        if (!(error instanceof MlflowError) || failures > this.retriesAfter(error)) throw error;
        if (error.trouble === 'transient') await this.rest(this.waitMs(error, failures));
      }
    }
  }

  private retriesAfter({ trouble }: MlflowError): number {
    const transient = Math.min(this.settings.retries.most, this.isHurried ? 1 : Infinity);
    return { transient, rejected: retriesWhenRejected, settings: 0 }[trouble];
  }

  /** As in MLflow's own client, the first retry comes at once. */
  private waitMs({ details }: MlflowError, failures: number): number {
    const { factorSeconds, jitterSeconds, obeysServer } = this.settings.retries;
    const backoff = factorSeconds * 2 ** (failures - 1) + Math.random() * jitterSeconds;
    const asked = obeysServer ? details.retryAfterSeconds : undefined;
    return 1000 * Math.min(asked ?? (failures > 1 ? backoff : 0), longestWaitSeconds);
  }
}

function concernsOneEntry(error: Error): boolean {
  if (error instanceof MlflowError) return error.trouble === 'rejected';
  return error instanceof BadInputError || hasCode(error, 'ENOENT', 'EACCES');
}

/** Works on a few items at once. After an error it starts no more, and waits for the rest. */
async function inLanes<Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
  const errors: unknown[] = [];
  const queue = items.values();
  const lane = async () => {
    for (const item of queue) {
      if (errors.length === 0) await work(item).catch((error) => errors.push(error));
    }
  };
  await Promise.all(Array.from({ length: lanes }, lane));
  if (errors.length > 0) throw errors[0];
}
