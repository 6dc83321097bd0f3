import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { CampaignStore } from '../campaign-store.ts';
import { currentMachine } from '../provenance.ts';
import { RunStore } from '../run-store.ts';
import { sync, withMlflow } from './index.ts';
import { freePort, proxyTo, Server, withoutMlflow } from './server.test-support.ts';

const server = new Server();
beforeAll(() => server.start());
afterAll(() => server.stop());

let store, experiment;
beforeEach(({ skip }) => {
  skip(...withoutMlflow);
  store = new RunStore(fs.mkdtempSync(join(process.env.SIGLAB_HOME, 'store-')));
  experiment = randomUUID();
});

const optionsFor = (uri = server.uri, variables = {}) => ({
  store,
  environment: {
    MLFLOW_TRACKING_URI: uri,
    MLFLOW_EXPERIMENT_NAME: experiment,
    MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR: '0',
    MLFLOW_HTTP_REQUEST_BACKOFF_JITTER: '0',
    ...variables,
  },
});
const send = (uri, variables) => sync(optionsFor(uri, variables));
const once = { MLFLOW_HTTP_REQUEST_MAX_RETRIES: '0' };
const held = () => server.runs(experiment);
const heldByName = async () => Object.fromEntries((await held()).map((run) => [run.run_name, run]));

const trial = {
  study: 'toy',
  config: { rate: 0.5, network: { widths: [8, 16], unit: 'gated' }, seed: 'its own' },
  seed: 0,
  data: { name: 'generated tones', digest: 'd'.repeat(64) },
  backend: 'native',
  threads: 1,
  code: { version: '1.0.0', hash: 'h' },
  machine: currentMachine(),
};
const finished = { status: 'finished', metrics: { score: 0.1 }, backendsUsed: [] };
const losses = [1 / 3, NaN, NaN, 5e-324, 0];

function start(fields = {}) {
  const writer = store.start({ ...trial, ...fields });
  losses.forEach((loss, step) => writer.log(step, { loss }));
  return writer;
}

function finish(fields) {
  const writer = start(fields);
  writer.saveArtifact('3+8 sums.bin', Buffer.from('bytes'));
  writer.end(finished);
  return writer.id;
}

function saveCampaign(id, runIds, fields = {}) {
  const campaigns = new CampaignStore(store.home);
  const rows = [{ name: 'row', trials: runIds.map((runId) => ({ seed: 0, runId })) }];
  const heading = {
    study: 'toy',
    studyTitle: '',
    id: 't',
    title: '',
    generated: true,
    metrics: {},
  };
  campaigns.save({
    ...{ id, kind: 'sweep', studies: ['toy'], spec: { seeds: 2 }, profile: 'quick' },
    ...{ overrides: {}, backend: 'native', status: 'finished', startedAt: campaignStart },
    tables: [
      { ...heading, rows, baseline: 'row', notes: [], claims: {}, searches: [], figures: [] },
    ],
    ...fields,
  });
  campaigns.saveOutput(id, 'summary.txt', 'row  0.1\n```\n');
}
const campaignStart = new Date().toISOString();

/** A sweep of finished runs, and nothing else, is there whole and once. */
async function expectSweep(count) {
  const runs = await held();
  const [parent, ...others] = runs.filter(({ params }) => params.kind);
  expect(others).toEqual([]);
  expect(runs.map(({ status }) => status)).toEqual(Array(count + 1).fill('FINISHED'));
  for (const run of runs.filter((run) => run !== parent)) {
    expect(run.tags['mlflow.parentRunId']).toBe(parent.run_id);
    expect(await server.history(run, 'loss')).toEqual([...losses.entries()]);
    expect(await server.history(run, 'score')).toEqual([[0, 0.1]]);
    expect((await server.artifacts(run))['3+8 sums.bin']).toBe('bytes');
  }
}

function storeSweep(count) {
  const ids = Array.from({ length: count }, (_, seed) => finish({ seed, campaign: 'a' }));
  saveCampaign('a', ids);
}

describe('what is sent', () => {
  test('a sweep arrives whole, and a second sync writes nothing', async () => {
    storeSweep(2);
    expect(await send()).toMatchObject({ runs: 3, created: 3, points: 12, failures: [] });
    await expectSweep(2);
    const { 'sweep toy': parent, 'toy, seed 1': child } = await heldByName();
    expect(child.params).toEqual({
      ...{ study: 'toy', seed: '1', backend: 'native', rate: '0.5', 'config.seed': 'its own' },
      ...{ 'network.widths': '[8,16]', 'network.unit': 'gated' },
    });
    expect(child.datasets).toMatchObject([{ name: 'generated tones', digest: 'd'.repeat(36) }]);
    expect(parent).toMatchObject({ params: { seeds: '2' }, datasets: child.datasets });
    expect(parent.tags['mlflow.note.content']).toBe('    row  0.1\n    ```');
    expect(await server.artifacts(parent)).toEqual({ 'summary.txt': 'row  0.1\n```\n' });

    const urls = [];
    const watched = await proxyTo(server, ({ request, pass }) => urls.push(request.url) && pass());
    expect(await send(watched)).toMatchObject({ created: 0, updated: 0, points: 0 });
    expect(urls.filter((url) => !/get-by-name|search/.test(url))).toEqual([]);
  });

  test('a run past the limits of a batch is sent in parts, also as it grows', async () => {
    const config = Object.fromEntries(Array.from({ length: 120 }, (_, at) => [`k${at}`, at]));
    const writer = store.start({ ...trial, config: { ...config, long: '😀'.repeat(7000) } });
    const values = fc
      .sample(fc.double({ noDefaultInfinity: true }), { seed: 1, numRuns: 1100 })
      .map((value) => value + 0);
    values.push(Infinity, -Infinity, NaN);
    values.forEach((loss, step) => writer.log(step, { loss }));
    await send();
    writer.log(values.length, { loss: NaN, score: 9 });
    writer.end(finished);
    expect(await send()).toMatchObject({ created: 0, updated: 1, points: 3 });

    const [run] = await held();
    const stored = values.with(-3, Number.MAX_VALUE).with(-2, -Number.MAX_VALUE);
    expect(await server.history(run, 'loss')).toEqual([...[...stored, NaN].entries()]);
    expect(run).toMatchObject({ params: { k119: '119' }, metrics: { score: 0.1 } });
    expect(run.params.long).toBe(`${'😀'.repeat(5999)}…`);
  });

  test('any name stays text, and names that differ stay apart', async () => {
    const hostile = `a' OR "1" LIKE '%' $(id) \\ ../x\n`;
    const names = [hostile, 'a/b', 'a//b', '..', '', 'α', 'a?', 'a!', '\0\ud800', 'x'.repeat(300)];
    names.push(...fc.sample(fc.string({ unit: 'binary', minLength: 3 }), { seed: 2, numRuns: 30 }));
    const each = Object.fromEntries(names.map((name, at) => [name, at]));
    const campaign = hostile.replace('../', '');
    const data = { name: hostile, digest: hostile };
    const writer = store.start({ ...trial, label: hostile, config: each, data, campaign });
    writer.log(0, each);
    writer.end({ status: 'failed', metrics: {}, backendsUsed: [], error: names.join() });
    saveCampaign(campaign, [writer.id]);
    experiment = hostile;

    expect(await send()).toMatchObject({ created: 2, failures: [] });
    expect(await send()).toMatchObject({ created: 0, updated: 0 });
    const { [hostile]: run, 'sweep toy': parent } = await heldByName();
    expect(run).toMatchObject({ status: 'FAILED', metrics: { 'a/b': 1, α: 5 } });
    expect(Object.values(run.metrics).sort((a, b) => a - b)).toEqual([...names.keys()]);
    expect(run.tags['mlflow.parentRunId']).toBe(parent.run_id);
  });

  test('a reused run stays under its first parent, and a search finds it for both', async () => {
    const id = finish({ campaign: 'a' });
    finish({ label: 'unrelated' });
    saveCampaign('a', [id]);
    saveCampaign('b', [id], { kind: 'ablate' });
    await sync({ ...optionsFor(), ids: ['b'] });
    const { 'sweep toy': first, 'ablate toy': second, ...rest } = await heldByName();
    expect(Object.values(rest)).toMatchObject([{ tags: { 'mlflow.parentRunId': first.run_id } }]);

    const filter = /`(.*?)`/.exec(second.tags['mlflow.note.content'])[1];
    const search = { experiment_ids: [first.experiment_id], filter };
    const { runs } = await server.post('mlflow/runs/search', search);
    expect(runs.map(({ info }) => info.run_name).sort()).toEqual(['ablate toy', 'toy, seed 0']);
  });

  test('a killed run stops RUNNING once its trial is taken up again, or after a day', async () => {
    const [killed, forgotten] = [start({ label: 'killed' }), start({ label: 'forgotten' })];
    await send();
    expect((await held()).map(({ status }) => status)).toEqual(['RUNNING', 'RUNNING']);
    store.start({ ...trial, label: 'again' }, [killed.id]);
    const old = new Date(Date.now() - 25 * 3600 * 1000);
    for (const name of ['history.jsonl', '']) {
      fs.utimesSync(join(store.folderOf(forgotten.id), name), old, old);
    }
    await send();
    expect(await heldByName()).toMatchObject({
      killed: { status: 'KILLED' },
      forgotten: { status: 'KILLED' },
      again: { status: 'RUNNING' },
    });
  });

  test('a run deleted in MLflow stays deleted, and a damaged one holds up no other', async () => {
    finish();
    await send();
    await server.post('mlflow/runs/delete', { run_id: (await held())[0].run_id });
    const damaged = finish();
    fs.appendFileSync(join(store.folderOf(damaged), 'history.jsonl'), 'rubbish\n');
    finish({ label: 'sound' });
    const failures = [{ id: damaged, error: expect.stringMatching(/history.jsonl is damaged/) }];
    expect(await send()).toMatchObject({ deleted: 1, failures });
    expect((await heldByName()).sound.status).toBe('FINISHED');
  });

  test("experiments: by id, by both, deleted, and with artifacts out of the server's hands", async () => {
    finish();
    const creation = { name: experiment, artifact_location: join(store.home, 'elsewhere') };
    const { experiment_id } = await server.post('mlflow/experiments/create', creation);
    const byId = { MLFLOW_EXPERIMENT_NAME: '', MLFLOW_EXPERIMENT_ID: experiment_id };
    expect(await send(server.uri, byId)).toMatchObject({ withoutArtifacts: 1, failures: [] });
    expect(await held()).toHaveLength(1);
    await expect(send(server.uri, { MLFLOW_EXPERIMENT_ID: '0' })).rejects.toThrow(/id 0 and the/);
    await server.post('mlflow/experiments/delete', { experiment_id });
    await expect(send()).rejects.toThrow(/as deleted. Restore it/);
  });
});

describe('exactly once', () => {
  /** Carries out the first sending of each write, but loses its answer. */
  function losingAnswers() {
    const seen = new Set();
    return proxyTo(server, async ({ request, response, body, forward, pass }) => {
      const write = `${request.url} ${body}`;
      if (/get|search/.test(request.url) || seen.has(write)) return pass();
      seen.add(write);
      await forward();
      response.destroy();
    });
  }

  test('when sync dies after each write in turn', async () => {
    storeSweep(1);
    const uri = await losingAnswers();
    let deaths = 0;
    while (!(await send(uri, once).catch(() => false))) expect(++deaths).toBeLessThan(30);
    expect(deaths).toBeGreaterThan(12);
    await expectSweep(1);
  });

  test('when each write is retried', async () => {
    storeSweep(1);
    await send(await losingAnswers(), { MLFLOW_HTTP_REQUEST_MAX_RETRIES: '10' });
    await expectSweep(1);
  });

  test('with three syncs at once', async () => {
    storeSweep(3);
    const results = await Promise.all([send(), send(), send()]);
    expect(results.flatMap(({ failures }) => failures)).toEqual([]);
    await expectSweep(3);
  });

  test('in a second place, with nothing remembered of the first', async () => {
    storeSweep(1);
    await send();
    experiment = randomUUID();
    await send();
    await expectSweep(1);
  });
});

describe('the connection', () => {
  beforeEach(() => void finish());

  test.for([
    [{ MLFLOW_TRACKING_TOKEN: 'secret' }, 'Bearer secret'],
    [{ MLFLOW_TRACKING_USERNAME: 'a', MLFLOW_TRACKING_PASSWORD: 'b' }, 'Basic YTpi'],
  ])('logs in with %j, below a path and in a workspace', async ([variables, wanted]) => {
    const uri = await proxyTo(server, ({ request: { url, headers }, response, pass }) => {
      const known = headers.authorization === wanted && headers['x-mlflow-workspace'] === 'team';
      return known ? pass(url.replace(/^\/below/, '')) : response.writeHead(401).end();
    });
    await expect(send(`${uri}/below/`)).rejects.toThrow(/refused the login \(401.*is kept/);
    const result = await send(`${uri}/below/`, { ...variables, MLFLOW_WORKSPACE: 'team' });
    expect(result).toMatchObject({ created: 1, failures: [] });
  });

  test.for([400, 401, 404, 500, 200])(
    'shows no secret from an echo with status %i',
    async (status) => {
      const uri = await proxyTo(server, ({ request: { url, headers }, response }) => {
        const message = `${url} ${headers.authorization} ${atob(headers.authorization.slice(6))}`;
        response.writeHead(status).end(JSON.stringify({ error_code: 'X', message }));
      });
      const planted = `${uri.replace('//', '//secret1:secret2@')}/secret3?key=secret4#secret5`;
      const error = await send(planted).catch((error) => error);
      expect(error.message).toContain(uri);
      expect(inspect(error)).not.toMatch(new RegExp(`secret\\d|${btoa('secret1:secret2')}`));
    },
  );

  test('goes through HTTP_PROXY', async () => {
    const asked = new Set();
    const proxy = await proxyTo(server, ({ request: { url }, pass }) => {
      asked.add(new URL(url).origin);
      return pass(url.slice(server.uri.length));
    });
    vi.stubEnv('http_proxy', proxy).stubEnv('no_proxy', '');
    await send().finally(vi.unstubAllEnvs);
    expect([...asked]).toEqual([server.uri]);
  });

  test('follows no redirect', async () => {
    const visit = vi.fn(({ pass }) => pass());
    const location = await proxyTo(server, visit);
    const uri = await proxyTo(server, ({ response }) =>
      response.writeHead(307, { location }).end(),
    );
    await expect(send(uri, { MLFLOW_TRACKING_TOKEN: 'secret' })).rejects.toThrow(/redirect/);
    expect(visit).not.toHaveBeenCalled();
  });

  test('retries as often as it is told to, and waits as long as the server asks', async () => {
    const times = [];
    const uri = await proxyTo(server, ({ response }) => {
      times.push(performance.now());
      response.writeHead(429, { 'retry-after': '0.2' }).end();
    });
    await expect(send(uri, { MLFLOW_HTTP_REQUEST_MAX_RETRIES: '2' })).rejects.toThrow(/429/);
    expect(times).toHaveLength(3);
    expect(times[2] - times[0]).toBeGreaterThan(380);
  });

  test('gives up on a silent server', async () => {
    const uri = await proxyTo(server, () => {});
    const variables = { ...once, MLFLOW_HTTP_REQUEST_TIMEOUT: '0.1' };
    await expect(send(uri, variables)).rejects.toThrow(/did not answer within 0.1 s/);
  });

  test("checks the server's certificate, and shows its own", async () => {
    const line = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test
      -addext subjectAltName=IP:127.0.0.1 -keyout -`;
    const pem = execFileSync('openssl', line.split(/\s+/), { stdio: 'pipe' });
    const path = join(store.home, 'both.pem');
    fs.writeFileSync(path, pem);
    const open = await proxyTo(server, undefined, { cert: pem, key: pem });
    const strict = await proxyTo(server, undefined, {
      cert: pem,
      key: pem,
      ca: pem,
      requestCert: true,
    });
    const trusting = { MLFLOW_TRACKING_SERVER_CERT_PATH: path };

    await expect(send(open)).rejects.toThrow(/SELF_SIGNED.*MLFLOW_TRACKING_SERVER_CERT_PATH/);
    expect(await send(open, trusting)).toMatchObject({ created: 1 });
    expect(await send(open, { MLFLOW_TRACKING_INSECURE_TLS: 'true' })).toMatchObject({ runs: 1 });
    await expect(send(strict, trusting)).rejects.toThrow(/MLFLOW_TRACKING_CLIENT_CERT_PATH/);
    const known = { ...trusting, MLFLOW_TRACKING_CLIENT_CERT_PATH: path };
    expect(await send(strict, known)).toMatchObject({ runs: 1 });
  });
});

describe('live', () => {
  async function mirrored(uri, work) {
    const said = [];
    const result = await withMlflow(work, { ...optionsFor(uri), notify: (one) => said.push(one) });
    return { result, said };
  }

  test('a child is under its parent while it runs, and older runs are left to sync', async () => {
    finish({ label: 'older' });
    const { said } = await mirrored(server.uri, async () => {
      saveCampaign('a', [], { status: 'running' });
      const writer = store.start({ ...trial, campaign: 'a' });
      losses.slice(0, 2).forEach((loss, step) => writer.log(step, { loss }));
      const hasPoint = async () => (await held()).some(({ metrics }) => metrics.loss === 'NaN');
      await vi.waitUntil(hasPoint, { timeout: 60_000, interval: 200 });
      const { 'sweep toy': parent, 'toy, seed 0': child } = await heldByName();
      expect(child).toMatchObject({
        status: 'RUNNING',
        tags: { 'mlflow.parentRunId': parent.run_id },
      });

      losses.slice(2).forEach((loss, at) => writer.log(2 + at, { loss }));
      writer.saveArtifact('3+8 sums.bin', Buffer.from('bytes'));
      writer.end(finished);
      saveCampaign('a', [writer.id]);
    });
    await expectSweep(1);
    expect(said).toEqual([expect.stringContaining(`${server.uri}/#/experiments/`)]);
  });

  test.for([
    ['down', async () => `http://127.0.0.1:${await freePort()}`, /ECONNREFUSED.*siglab sync/],
    ['locked', () => proxyTo(server, ({ response }) => response.writeHead(403).end()), /login/],
    ['a folder', () => 'file:///mlruns', /http.*not mirrored/],
  ])('the work succeeds, with one warning, when MLflow is %s', async ([, uri, warning]) => {
    const { result, said } = await mirrored(await uri(), async () => finish());
    expect(store.read(result).outcome.status).toBe('finished');
    expect(said).toEqual([expect.stringMatching(warning)]);
  });

  test('work that fails keeps its own error, and its runs are still sent', async () => {
    const failing = async () => Promise.reject(new Error(`mine, after ${finish()}`));
    await expect(mirrored(server.uri, failing)).rejects.toThrow('mine');
    expect(await held()).toHaveLength(1);
  });
});
