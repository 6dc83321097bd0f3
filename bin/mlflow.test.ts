// The command line against MLflow's real server.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import {
  afterAll,
  beforeAll,
  beforeEach,
  describe,
  expect,
  onTestFinished,
  test,
  vi,
} from 'vitest';
import {
  proxyTo,
  Server,
  withoutMlflow,
} from '../packages/tracking/src/mlflow/server.test-support.ts';
import { newLab, until } from './sweeps.test-support.ts';

const server = new Server();
// The first test needs no MLflow, and mostly waits, so the server starts meanwhile.
const started = server.start();
afterAll(() => started.then(() => server.stop()));

/** From x = 2, a trial waits half-way for the file `go`. */
const study = join(process.env.SIGLAB_HOME, 'gated.ts');
fs.writeFileSync(
  study,
  `import { existsSync } from 'node:fs';
  import { setTimeout } from 'node:timers/promises';
  import { defineStudy, z } from 'siglab';
  export default defineStudy({
    name: 'gated', title: 'Gated', generated: true, data: () => ({ name: 'none', digest: '0' }),
    config: z.object({ x: z.number().default(0).describe('x') }),
    profiles: { quick: { seeds: 1 }, standard: { seeds: 1 }, paper: { seeds: 1 } },
    metrics: { score: { label: 'Score', better: 'lower' } },
    tables: { all: { title: 'All', rows: { plain: { settings: {} } } } },
    async trial({ x }, context) {
      context.log(0, { loss: NaN });
      while (x >= 2 && !existsSync(process.env.SIGLAB_HOME + '/go')) await setTimeout(20);
      [NaN, x, 0.1].forEach((loss, at) => context.log(1 + at, { loss }));
      return { score: Math.abs(x - 1) };
    },
  });`,
);
const sweep = ['sweep', study, '--over', 'x=1,2', '--seeds', '1', '--workers', '1', '--json'];

const labFor = (experiment, uri = server.uri, variables = {}) =>
  newLab(experiment, {
    env: { MLFLOW_TRACKING_URI: uri, MLFLOW_EXPERIMENT_NAME: experiment, ...variables },
  });

const untilHeld = (experiment, wanted) =>
  vi.waitUntil(async () => (await server.runs(experiment)).some(wanted), {
    timeout: 100_000,
    interval: 200,
  });
const isWaiting = ({ params, metrics }) => params.x === '2' && metrics.loss === 'NaN';

async function expectWholeSweep(experiment, { runs, store }) {
  const held = await server.runs(experiment);
  expect(held.map(({ status }) => status)).toEqual(Array(runs().length + 1).fill('FINISHED'));
  const parent = held.find(({ run_name }) => run_name === 'sweep gated');
  for (const { id, outcome } of runs()) {
    const run = held.find(({ tags }) => tags['siglab.id'] === id);
    expect(run.tags['mlflow.parentRunId']).toBe(parent.run_id);
    const losses = store.history(id).map(({ step, values }) => [step, values.loss]);
    expect(losses[1]).toEqual([1, NaN]);
    expect(await server.history(run, 'loss')).toEqual(losses);
    expect(await server.history(run, 'score')).toEqual([[0, outcome.metrics.score]]);
  }
  const files = Object.keys(await server.artifacts(parent));
  expect(files).toEqual(['report.html', 'results.json', 'summary.txt']);
  expect(parent.tags['mlflow.note.content']).toContain('Score');
}

test('a server that never speaks holds up neither a trial nor the exit', async () => {
  const silent = net.createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  onTestFinished(() => void silent.close());
  await once(silent, 'listening');
  const patient = { MLFLOW_HTTP_REQUEST_TIMEOUT: '3600' };
  const lab = labFor('silent', `https://127.0.0.1:${silent.address().port}`, patient);
  const running = lab.start('run', study, '--set', 'x=2');
  await Promise.all([once(silent, 'connection'), until(() => lab.points() > 0)]);
  lab.touch('go');
  expect(await running).toMatchObject({ status: 0, stderr: expect.stringMatching(/too slow/) });
});

describe('with MLflow', () => {
  beforeAll(() => started);
  beforeEach(({ skip }) => skip(...withoutMlflow));

  test('the server is stopped in mid-sweep; the sweep finishes, and sync sends the rest', async () => {
    const lab = labFor('stopped');
    const sweeping = lab.start(sweep);
    await untilHeld('stopped', isWaiting);
    await server.stop();
    lab.touch('go');
    const { status, stderr } = await sweeping;
    await server.start();
    expect(status, stderr).toBe(0);
    expect(stderr.match(/MLflow at.*siglab sync/g)).toHaveLength(1);

    expect(JSON.parse(await lab.succeed('sync', '--json')).points).toBeGreaterThanOrEqual(4);
    await expectWholeSweep('stopped', lab);
    expect(await lab.succeed('sync')).toMatch(/0 new, 0 updated[^]*sent: 0/);
  });

  test('sync is killed with a request under way, and a refused login shows no secret', async () => {
    let gate = ({ request, response }) =>
      response.writeHead(401).end(JSON.stringify(request.headers));
    const uri = await proxyTo(server, (exchange) => gate(exchange));
    const secrets = { MLFLOW_TRACKING_TOKEN: 'hunter1', MLFLOW_TRACKING_PASSWORD: 'hunter2' };
    const lab = labFor('killed', `${uri.replace('//', '//ada:hunter3@')}?key=hunter4`, secrets);
    lab.touch('go');
    const outputs = [await lab.start(sweep), await lab.start('sync')];
    const stderr = expect.stringMatching(/refused the login.*Every run is kept/);
    expect(outputs).toMatchObject([0, 1].map((status) => ({ status, stderr })));

    const passed = ({ request, pass }) => pass(request.url.replace('key=hunter4', ''));
    for (const fatal of [10, 17]) {
      const syncing = lab.start('sync');
      let requests = 0;
      gate = (exchange) => {
        if (++requests === fatal) syncing.child.kill('SIGKILL');
        return passed(exchange);
      };
      expect((await syncing).status).toBeNull();
    }
    gate = passed;
    outputs.push(await lab.succeed('sync'));
    await expectWholeSweep('killed', lab);

    const files = fs.readdirSync(lab.home, { recursive: true }).map((name) => join(lab.home, name));
    const texts = files
      .filter((path) => fs.statSync(path).isFile())
      .map((path) => fs.readFileSync(path, 'utf8'));
    expect(JSON.stringify([outputs, texts, await server.runs('killed')])).not.toMatch(/hunter\d/);
  });

  test('Ctrl-C leaves nothing RUNNING, and the same command carries on under one parent', async () => {
    const lab = labFor('interrupted');
    const sweeping = lab.start(sweep);
    await untilHeld('interrupted', isWaiting);
    sweeping.child.kill('SIGINT');
    expect((await sweeping).status).toBe(130);
    await lab.succeed('sync');
    const unfinished = async () =>
      (await server.runs('interrupted')).filter(({ status }) => status !== 'FINISHED');
    expect(await unfinished()).toMatchObject([{ status: 'KILLED' }, { status: 'KILLED' }]);

    lab.touch('go');
    await lab.succeed(sweep);
    expect(await unfinished()).toMatchObject([{ status: 'KILLED', params: { x: '2' } }]);
    expect(await server.runs('interrupted')).toHaveLength(lab.runs().length + 1);
  });
});
