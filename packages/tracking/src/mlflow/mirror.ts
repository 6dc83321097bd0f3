import { readFile } from 'node:fs/promises';
import { digestOf } from '@siglab/core';
import { type Client, mostPointsPerBatch, type Point, type RemoteRun } from './client.ts';
import type { Entry } from './entry.ts';
import { openExperiment } from './experiment.ts';
import type { Settings } from './settings.ts';
import { keyFor } from './text.ts';

const idTag = 'siglab.id';
/** Written last, so it vouches for all the rest. */
const stampTag = 'siglab.synced';

/** What is believed of an entry's run on the server. */
interface Copy extends Pick<RemoteRun, 'id' | 'status' | 'deleted'> {
  stamp?: string;
  /** How many of the entry's points this process has seen to. */
  points?: number;
}

/**
 * Makes one experiment hold the entries. The server is the only record of what it has been sent,
 * so a push that fails at any point can be made again, by any process, to any server.
 */
export class Mirror {
  readonly created = new Set<string>();
  readonly updated = new Set<string>();
  readonly withoutArtifacts = new Set<string>();
  pointsSent = 0;

  private opening?: Promise<string>;
  private readonly copies = new Map<string, Copy>();

  constructor(
    private readonly client: Client,
    private readonly experiment: Settings['experiment'],
  ) {}

  experimentId(): Promise<string> {
    return (this.opening ??= openExperiment(this.client, this.experiment));
  }

  /** After a pause or a failure, the next request may reach a server that has been wiped. */
  forgetExperiment(): void {
    this.opening = undefined;
  }

  /** Learns of all runs at once, which spares a search for each one that is up to date. */
  async survey(): Promise<void> {
    const found = await this.search(`tags."${idTag}" != ''`);
    this.copies.clear();
    for (const [key, twins] of found) {
      const run = await this.keepOne(twins);
      this.copies.set(key, copyOf(run));
    }
  }

  /** A run that someone has deleted in MLflow is left so. */
  isCurrent(entry: Entry): boolean {
    const copy = this.copies.get(keyFor(entry.id));
    if (!copy) return false;
    return copy.deleted || (copy.stamp === this.stampOf(entry) && copy.status === entry.status);
  }

  isDeleted({ id }: Entry): boolean {
    return this.copies.get(keyFor(id))?.deleted ?? false;
  }

  async push(entry: Entry): Promise<void> {
    const key = keyFor(entry.id);
    const before = this.copies.get(key);
    const run = (await this.find(key)) ?? (await this.create(entry));
    this.copies.set(key, copyOf(run));
    if (this.isCurrent(entry)) return;
    const untouched = before?.id === run.id && before.stamp === run.tags.get(stampTag);
    this.copies.set(key, await this.update(run, entry, untouched ? before.points : undefined));
    this.updated.add(entry.id);
  }

  private async create({ id, name, startMs, parentId }: Entry): Promise<RemoteRun> {
    const tags = { [idTag]: keyFor(id), 'mlflow.parentRunId': this.remoteIdOf(parentId) };
    await this.client.createRun(await this.experimentId(), name, startMs, tags);
    this.created.add(id);
    // The server picks ids, so another mirror may have just made the same run.
    const run = await this.find(keyFor(id));
    if (!run) throw this.client.connection.error('rejected', 'does not list a run it has made.');
    return run;
  }

  private async update(run: RemoteRun, entry: Entry, pointsHeld?: number): Promise<Copy> {
    const { status, endMs } = entry;
    const { params, tags, datasets, points, files } = entry.contents();
    if (!run.tags.has(stampTag)) await this.client.logParams(run.id, params);
    if (!run.tags.has(stampTag) || endMs) {
      for (const dataset of datasets) await this.client.logDataset(run.id, dataset);
    }
    await this.sendPoints(run, points, pointsHeld);
    if (run.status !== status || endMs) await this.client.setStatus(run.id, status, endMs);
    for (const [name, path] of files) {
      const taken = await this.client.upload(run, name, await readFile(path));
      if (!taken) this.withoutArtifacts.add(entry.id);
    }
    const stamp = this.stampOf(entry);
    const parent = this.remoteIdOf(entry.parentId);
    await this.client.setTags(run.id, { ...tags, 'mlflow.parentRunId': parent, [stampTag]: stamp });
    return { id: run.id, status, deleted: false, stamp, points: points.length };
  }

  /** Sends those that the server lacks. Unless it is known to hold the first `held`, it is asked. */
  private async sendPoints(run: RemoteRun, points: Point[], held?: number): Promise<void> {
    const seen = new Set(points.slice(0, held ?? 0).map(signatureOf));
    for (const key of held === undefined ? run.metricKeys : []) {
      for await (const point of this.client.history(run.id, key)) seen.add(signatureOf(point));
    }
    const missing = points.slice(held).filter((point) => {
      const signature = signatureOf(point);
      return !seen.has(signature) && seen.add(signature);
    });
    for (let at = 0; at < missing.length; at += mostPointsPerBatch) {
      const batch = missing.slice(at, at + mostPointsPerBatch);
      await this.client.logPoints(run.id, batch);
      this.pointsSent += batch.length;
    }
  }

  private async find(key: string): Promise<RemoteRun | undefined> {
    const twins = (await this.search(`tags."${idTag}" = '${key}'`)).get(key);
    return twins && this.keepOne(twins);
  }

  private async search(filter: string): Promise<Map<string, RemoteRun[]>> {
    const found = new Map<string, RemoteRun[]>();
    for await (const run of this.client.searchRuns(await this.experimentId(), filter)) {
      const key = run.tags.get(idTag) ?? '';
      // A run made between two pages can push another onto both.
      const others = found.get(key)?.filter(({ id }) => id !== run.id) ?? [];
      found.set(key, [...others, run]);
    }
    return found;
  }

  /** Every mirror keeps the twin with the lowest id, so no two delete each other's. */
  private async keepOne(twins: RemoteRun[]): Promise<RemoteRun> {
    const active = twins.filter(({ deleted }) => !deleted).sort((a, b) => (a.id < b.id ? -1 : 1));
    for (const { id } of active.slice(1)) await this.client.deleteRun(id);
    return active[0] ?? twins[0];
  }

  private stampOf({ state, status, parentId }: Entry): string {
    return digestOf([state, status, this.remoteIdOf(parentId)]).slice(0, 16);
  }

  /** Children of a deleted parent stand alone, where they can still be seen. */
  private remoteIdOf(id?: string): string | undefined {
    const copy = id ? this.copies.get(keyFor(id)) : undefined;
    return copy?.deleted ? undefined : copy?.id;
  }
}

function copyOf({ id, status, deleted, tags }: RemoteRun): Copy {
  return { id, status, deleted, stamp: tags.get(stampTag) };
}

/** What tells points apart for MLflow, whose databases hold an infinity as the largest double. */
function signatureOf({ key, step, timestamp, value }: Point): string {
  const stored = Math.max(-Number.MAX_VALUE, Math.min(value, Number.MAX_VALUE));
  return `${step} ${timestamp} ${stored} ${key}`;
}
