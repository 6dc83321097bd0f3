import { z } from 'zod';
import { anyNumber, toJson } from '../versioned-json.ts';
import { type Connection, MlflowError, type Query } from './connection.ts';
import { clip, keyFor } from './text.ts';

export type Status = 'RUNNING' | 'FINISHED' | 'FAILED' | 'KILLED';

const pointSchema = z.object({
  key: z.string(),
  value: anyNumber.default(0),
  step: z.coerce.number().default(0),
  timestamp: z.coerce.number().default(0),
});
export type Point = z.infer<typeof pointSchema>;

export interface Dataset {
  name: string;
  digest: string;
  note?: string;
}

const pairsSchema = z.array(z.object({ key: z.string(), value: z.unknown() })).default([]);
const runSchema = z
  .object({
    info: z.object({
      run_id: z.string(),
      status: z.string(),
      artifact_uri: z.string(),
      lifecycle_stage: z.string(),
    }),
    data: z.object({ tags: pairsSchema, metrics: pairsSchema }).prefault({}),
  })
  .transform(({ info, data }) => ({
    id: info.run_id,
    status: info.status,
    artifactUri: info.artifact_uri,
    deleted: info.lifecycle_stage === 'deleted',
    tags: new Map(data.tags.map(({ key, value }) => [key, String(value)])),
    metricKeys: data.metrics.map(({ key }) => key),
  }));
export type RemoteRun = z.infer<typeof runSchema>;

const experimentSchema = z.object({
  experiment: z.object({ experiment_id: z.string(), lifecycle_stage: z.string() }),
});
const nextPage = { next_page_token: z.string().optional() };
const runsSchema = z.object({ runs: z.array(runSchema).default([]), ...nextPage });
const historySchema = z.object({ metrics: z.array(pointSchema).default([]), ...nextPage });

export const mostPointsPerBatch = 1000;
const mostParamsPerBatch = 100;

/** The part of MLflow's REST API that the mirror needs, with the server's limits applied. */
export class Client {
  constructor(readonly connection: Connection) {}

  async findExperiment(by: { experiment_id: string } | { experiment_name: string }) {
    const endpoint = 'experiment_id' in by ? 'experiments/get' : 'experiments/get-by-name';
    try {
      const { experiment } = await this.get(endpoint, by, experimentSchema);
      return { id: experiment.experiment_id, deleted: experiment.lifecycle_stage === 'deleted' };
    } catch (error) {
      const code = error instanceof MlflowError && error.details.code;
      if (code === 'RESOURCE_DOES_NOT_EXIST') return undefined;
      throw error;
    }
  }

  async createExperiment(name: string): Promise<string> {
    const schema = z.object({ experiment_id: z.string() });
    return (await this.ask('experiments/create', { name }, schema)).experiment_id;
  }

  /** Deleted runs too. */
  async *searchRuns(experimentId: string, filter: string): AsyncGenerator<RemoteRun> {
    const search = { experiment_ids: [experimentId], filter, run_view_type: 'ALL' };
    let token: string | undefined;
    do {
      const body = { ...search, max_results: 1000, page_token: token };
      const page = await this.ask('runs/search', body, runsSchema);
      yield* page.runs;
      token = page.next_page_token;
    } while (token);
  }

  async *history(runId: string, key: string): AsyncGenerator<Point> {
    let token: string | undefined;
    do {
      const query = { run_id: runId, metric_key: key, max_results: 25_000, page_token: token };
      const page = await this.get('metrics/get-history', query, historySchema);
      yield* page.metrics;
      token = page.next_page_token;
    } while (token);
  }

  createRun(experimentId: string, name: string, startMs: number, tags: Tags): Promise<void> {
    return this.tell('runs/create', {
      experiment_id: experimentId,
      run_name: clip(name, 250),
      start_time: startMs,
      tags: pairsOf(tags, 8000),
    });
  }

  setStatus(runId: string, status: Status, endMs?: number): Promise<void> {
    return this.tell('runs/update', { run_id: runId, status, end_time: endMs });
  }

  deleteRun(runId: string): Promise<void> {
    return this.tell('runs/delete', { run_id: runId });
  }

  setTags(runId: string, tags: Tags): Promise<void> {
    return this.tell('runs/log-batch', { run_id: runId, tags: pairsOf(tags, 8000) });
  }

  async logParams(runId: string, values: Tags): Promise<void> {
    const all = pairsOf(values, 6000);
    for (let at = 0; at < all.length; at += mostParamsPerBatch) {
      const params = all.slice(at, at + mostParamsPerBatch);
      await this.tell('runs/log-batch', { run_id: runId, params });
    }
  }

  /** Not safe to repeat: a NaN that the server already holds fails the whole batch. */
  logPoints(runId: string, metrics: Point[]): Promise<void> {
    return this.tell('runs/log-batch', { run_id: runId, metrics });
  }

  logDataset(runId: string, { name, digest, note }: Dataset): Promise<void> {
    const dataset = {
      name: clip(name, 500),
      digest: clip(digest, 36, ''),
      source_type: 'siglab',
      source: JSON.stringify({ digest, note }),
    };
    return this.tell('runs/log-inputs', { run_id: runId, datasets: [{ dataset }] });
  }

  /** False if the run's artifacts are in a bucket or folder that the server does not serve. */
  async upload(run: RemoteRun, name: string, body: Uint8Array): Promise<boolean> {
    const served =
      /^(?:mlflow-artifacts:(?:\/\/[^/]*)?|https?:.*\/mlflow-artifacts\/artifacts)\/(.*)/;
    const folder = served.exec(run.artifactUri)?.[1];
    if (folder === undefined) return false;
    const path = `/api/2.0/mlflow-artifacts/artifacts/${folder}/${encodeURIComponent(name)}`;
    await this.connection.send({ method: 'PUT', path, body }, z.object({}));
    return true;
  }

  private get<Answer>(endpoint: string, query: Query, schema: z.ZodType<Answer>) {
    return this.connection.send({ method: 'GET', path: pathOf(endpoint), query }, schema);
  }

  private ask<Answer>(endpoint: string, body: object, schema: z.ZodType<Answer>) {
    const call = { method: 'POST', path: pathOf(endpoint), body: toJson(body) } as const;
    return this.connection.send(call, schema);
  }

  private async tell(endpoint: string, body: object): Promise<void> {
    await this.ask(endpoint, body, z.object({}));
  }
}

/** Text stays as it is, anything else becomes JSON, and what is undefined is left out. */
export type Tags = Record<string, unknown>;

function pairsOf(values: Tags, longest: number) {
  return Object.entries(values).flatMap(([name, value]) => {
    if (value === undefined) return [];
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return { key: keyFor(name), value: clip(text, longest) };
  });
}

function pathOf(endpoint: string): string {
  return `/api/2.0/mlflow/${endpoint}`;
}
