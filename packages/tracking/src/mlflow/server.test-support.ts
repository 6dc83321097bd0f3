// MLflow's real server on loopback, and a proxy before it that can misbehave.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { delimiter, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, onTestFinished, vi } from 'vitest';

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'mlflow'));
const program = process.env.SIGLAB_MLFLOW || onPath.find((path) => fs.existsSync(path));

/** For `skip(...withoutMlflow)`. */
export const withoutMlflow = [!program, 'mlflow is neither on the path nor in SIGLAB_MLFLOW'];

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

export async function freePort() {
  const server = http.createServer();
  const port = await listen(server);
  await once(server.close(), 'close');
  return port;
}

/** SQLite waits for the disk at every write, so its file is kept in memory where Linux allows. */
const place = fs.existsSync('/dev/shm') ? '/dev/shm' : process.env.SIGLAB_HOME;

/** Make it where a test file's hooks go. */
export class Server {
  folder = join(place, `siglab-mlflow-${randomUUID()}`);

  constructor() {
    afterAll(() => fs.rmSync(this.folder, { recursive: true, force: true }));
  }

  /** After `stop`, it starts at the same address and with the same data. */
  async start() {
    if (!program) return;
    fs.mkdirSync(this.folder, { recursive: true });
    this.port ??= await freePort();
    this.uri = `http://127.0.0.1:${this.port}`;
    const line = `server --host 127.0.0.1 --port ${this.port} --workers 1
      --backend-store-uri sqlite:///mlflow.db`;
    const quiet = { MLFLOW_DISABLE_TELEMETRY: 'true', MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false' };
    const env = { ...process.env, ...quiet };
    const options = { cwd: this.folder, env, stdio: 'ignore', detached: true };
    this.process = spawn(program, line.split(/\s+/), options);
    await vi.waitFor(() => fetch(`${this.uri}/health`), { timeout: 100_000, interval: 200 });
  }

  async stop() {
    if (!this.process) return;
    process.kill(-this.process.pid, 'SIGKILL');
    await once(this.process, 'exit');
    this.process = undefined;
  }

  async get(endpoint, query) {
    return (await fetch(`${this.uri}/api/2.0/${endpoint}?${new URLSearchParams(query)}`)).json();
  }

  async post(endpoint, body) {
    const headers = { 'content-type': 'application/json' };
    const call = { method: 'POST', headers, body: JSON.stringify(body) };
    return (await fetch(`${this.uri}/api/2.0/${endpoint}`, call)).json();
  }

  /** The experiment's runs, read without the client that is under test. */
  async runs(name) {
    const query = { experiment_name: name };
    const { experiment } = await this.get('mlflow/experiments/get-by-name', query);
    if (!experiment) return [];
    const search = { experiment_ids: [experiment.experiment_id] };
    const { runs = [] } = await this.post('mlflow/runs/search', search);
    const record = (pairs = []) => Object.fromEntries(pairs.map(({ key, value }) => [key, value]));
    return runs.map(({ info, data, inputs }) => ({
      ...info,
      tags: record(data.tags),
      params: record(data.params),
      metrics: record(data.metrics),
      datasets: inputs?.dataset_inputs?.map(({ dataset }) => dataset),
    }));
  }

  /** As [step, value], by step. */
  async history({ run_id }, metric_key) {
    const query = { run_id, metric_key, max_results: 25_000 };
    const { metrics = [] } = await this.get('mlflow/metrics/get-history', query);
    return metrics.map(({ step, value }) => [step, Number(value)]).sort(([a], [b]) => a - b);
  }

  async artifacts({ experiment_id, run_id }) {
    const { files = [] } = await this.get('mlflow/artifacts/list', { run_id });
    const folder = `${this.uri}/api/2.0/mlflow-artifacts/artifacts/${experiment_id}/${run_id}`;
    const download = async ({ path }) => {
      const response = await fetch(`${folder}/artifacts/${encodeURIComponent(path)}`);
      return [path, await response.text()];
    };
    return Object.fromEntries(await Promise.all(files.map(download)));
  }
}

/**
 * Lasts for one test, and gives its address. `handle` gets each request, with `forward`, which
 * gives the server's answer, and `pass`, which also sends that answer back.
 */
export async function proxyTo(server, handle = ({ pass }) => pass(), tls = undefined) {
  const listener = async (request, response) => {
    const { method, url } = request;
    const body = method === 'GET' ? undefined : await buffer(request);
    const headers = { 'content-type': request.headers['content-type'] ?? '' };
    const forward = async (path = url) => {
      const answer = await fetch(`${server.uri}${path}`, { method, headers, body });
      return { status: answer.status, text: await answer.text() };
    };
    const pass = async (path) => {
      const { status, text } = await forward(path);
      response.writeHead(status).end(text);
    };
    await handle({ request, response, body: String(body), forward, pass });
  };
  const proxy = tls ? https.createServer(tls, listener) : http.createServer(listener);
  onTestFinished(() => proxy.close().closeAllConnections());
  return `${tls ? 'https' : 'http'}://127.0.0.1:${await listen(proxy)}`;
}
