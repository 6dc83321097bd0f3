// Every command in the docs is parsed. With SIGLAB_TEST_DOCS=1, beside Slurm and MLflow, each is run.
import fs from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '@siglab/core';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { commandLineOf } from '../../../packages/siglab/src/cli/commands.ts';
import {
  Server,
  withoutMlflow,
} from '../../../packages/tracking/src/mlflow/server.test-support.ts';
import { bundle, commandLine } from '../../build.js';
import { elsewhere, exemptionOf } from './elsewhere.ts';
import { commandsIn, programsIn, readPages, wordsOf } from './pages.ts';
import { exported, Reader, siglabWordsOf } from './reader.test-support.ts';

const pages = readPages(projectRoot)
  .map(({ name, text }) => ({ name, lines: commandsIn(text), ...programsIn(text) }))
  .filter(({ lines, scripts }) => lines.length + scripts.length > 0);

/** What the command line says against some words. Their command is not started. */
async function objectionTo(words) {
  if (words.includes('--help')) return undefined;
  const accepted = new Error();
  const stop = () => Promise.reject(accepted);
  try {
    await commandLineOf(words).middleware(stop).parseAsync();
  } catch (error) {
    if (error !== accepted) return error.message;
  }
  return undefined;
}

/** The help of a command and of all those under it. */
async function helpsUnder(path) {
  const text = await new Promise((resolve) => {
    commandLineOf([])
      .wrap(null)
      .parse([...path, '--help'], (_error, _flags, printed) => resolve(printed));
  });
  const section = (title) => new RegExp(`^${title}:\n((?: .*\n?)*)`, 'm').exec(text)?.[1] ?? '';
  const linesOf = (title) => section(title).match(/siglab .*?(?= {2})/g) ?? [];
  const names = linesOf('Commands').map((line) => line.split(' ')[path.length + 1]);
  const helps = [{ name: ['siglab', ...path].join(' '), examples: linesOf('Examples') }];
  for (const name of names) helps.push(...(await helpsUnder([...path, name])));
  return helps;
}

test('a wrong command is noticed', async () => {
  const page = '```sh\nnpx siglab run radio \\\n  --sed 7  # a slip\n```\n';
  expect(await objectionTo(siglabWordsOf(commandsIn(page)[0]))).toContain('sed');
  expect(wordsOf(`runs --where 'a>= 1'`)).toEqual(['runs', '--where', 'a>= 1']);
  expect(() => wordsOf('runs --where a>=1')).toThrow('>');
});

test.each(pages)('$name: each command parses, or is listed in elsewhere.ts', async ({ lines }) => {
  for (const line of lines.filter((line) => !exported.test(line))) {
    const words = siglabWordsOf(line);
    if (words) expect(await objectionTo(words), line).toBeUndefined();
    else expect(exemptionOf(line), line).toBeDefined();
  }
});

test.each(elsewhere)('$coveredBy is there to cover $command', ({ coveredBy }) => {
  expect(fs.existsSync(join(projectRoot, coveredBy))).toBe(true);
});

test("every --help has examples that parse, and the command line's page names it", async () => {
  const helps = await helpsUnder([]);
  expect(helps.map(({ name }) => name)).toContain('siglab separate digits');
  expect(helps.filter(({ examples }) => examples.length === 0)).toEqual([]);
  for (const line of helps.flatMap(({ examples }) => examples)) {
    expect(await objectionTo(siglabWordsOf(line)), line).toBeUndefined();
  }
  const page = fs.readFileSync(join(projectRoot, 'docs/command-line.md'), 'utf8');
  expect(helps.map(({ name }) => name).filter((name) => !page.includes(name))).toEqual([]);
});

if (process.env.SIGLAB_TEST_DOCS) describe('typed in order, with exit code 0', runPages);

function runPages() {
  vi.setConfig({ testTimeout: 900_000, maxConcurrency: 2 });
  const server = new Server();
  const dist = join(projectRoot, 'dist');
  const scripts = pages.flatMap(({ scripts }) => scripts);
  let build;

  beforeAll(async () => {
    const api = JSON.stringify(join(import.meta.dirname, 'shrunk-api.ts'));
    const paths = scripts.map((code, at) => {
      const path = join(process.env.SIGLAB_HOME, `script-${at}.ts`);
      fs.writeFileSync(path, code.replace("from 'siglab'", `from ${api}`));
      return path;
    });
    fs.mkdirSync(dist, { recursive: true });
    build = fs.mkdtempSync(join(dist, 'docs-'));
    await bundle(projectRoot, build, commandLine, ...paths);
  });
  afterAll(async () => {
    await server.stop();
    fs.rmSync(build, { recursive: true });
  });

  test.concurrent.for(pages)('$name', async (page, { expect, skip }) => {
    const says = (word) => page.lines.some((line) => line.includes(word));
    skip(says('--executor slurm') && !process.env.SIGLAB_TEST_SLURM, 'it needs .ci/with-slurm');
    if (says('MLFLOW_TRACKING_URI')) {
      skip(...withoutMlflow);
      await server.start();
    }
    const entry = join(build, 'main.js');
    const reader = new Reader({ entry, mlflowUri: server.uri, study: page.studies[0] });
    const check = async (what, work) => {
      const failure = await work.catch((error) => error.message);
      expect.soft(failure, what).toBeUndefined();
    };
    for (const line of page.lines) {
      const { reason, coveredBy } = exemptionOf(line) ?? {};
      if (reason) console.log(`Not run: ${line}\n  Why: ${reason}. See ${coveredBy}.`);
      else await check(line, reader.type(line));
    }
    for (const code of page.scripts) {
      await check(code, reader.runScript(code, join(build, `script-${scripts.indexOf(code)}.js`)));
    }
  });
}
