import { execFile, spawnSync } from 'node:child_process';
import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { beforeEach, expect, test, vi } from 'vitest';
import { cached } from './cache.ts';
import { buffer, build, buildCached, kernel, serveBuildRequests, vectorBits } from './index.ts';

beforeEach(() => {
  const folder = mkdtempSync(join(tmpdir(), 'siglab cache '));
  vi.stubEnv('SIGLAB_CACHE', folder);
  return () => {
    vi.unstubAllEnvs();
    // Windows keeps a loaded library locked.
    if (process.platform !== 'win32') rmSync(folder, { recursive: true });
  };
});

const writer = (text) => vi.fn((path) => writeFileSync(path, text));

test('a recipe is built once, and again if its file is damaged', () => {
  const write = writer('contents');
  const path = cached('recipe', '.bin', write);
  expect([cached('recipe', '.bin', write), write.mock.calls.length]).toEqual([path, 1]);
  truncateSync(path, 3);
  expect(readFileSync(cached('recipe', '.bin', write), 'utf8')).toBe('contents');
});

test('a failed build leaves nothing behind, and files older than a month go', () => {
  const folder = dirname(cached('old', '.bin', writer('old')));
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), 0, 0);
  expect(() => cached('failing', '.bin', () => expect.unreachable('no space'))).toThrow('no space');
  expect(readdirSync(folder)).toEqual([]);
});

test('a known key is not described again, and runs on new buffers', () => {
  const describe = vi.fn((x) => [kernel('double', [3], (i) => x.set([i], x.at(i).mul(2)))]);
  const results = [1, 5].map((value) => {
    const x = buffer([3]);
    const program = buildCached({ key: 'double', buffers: [x], describe: () => describe(x) });
    program.write(x, [value, value, value]);
    program.run();
    return program.read(x)[2];
  });
  expect([results, describe.mock.calls.length]).toEqual([[2, 10], 1]);
});

test('processors with unlike vectors share a cache, and each gets its own plan and library', () => {
  const widths = ['512', '128', '512'].map((bits) => {
    vi.stubEnv('SIGLAB_VECTOR_BITS', bits);
    const x = buffer([64]);
    const describe = () => [kernel('fill', [64], (i) => x.set([i], 1))];
    buildCached({ key: 'fill', buffers: [x], describe }, { device: 'native' });
    return vectorBits();
  });
  const files = readdirSync(join(process.env.SIGLAB_CACHE, 'kernels'));
  for (const kind of [/\.json$/, /\.(so|dll)$/])
    expect(files.filter((it) => kind.test(it))).toHaveLength(new Set(widths).size);
});

/** Multiplies two small matrices in a process of its own. */
function start(env = {}) {
  const script = `
    import { build } from '${import.meta.url.replace('cache.test', 'index')}';
    import { matrixProduct } from '${import.meta.url.replace('cache.test', 'examples.test-support')}';
    const { a, b, c, product } = matrixProduct(1, 2, 1);
    const program = build([product]);
    program.write(a, [1, 2]);
    program.write(b, [3, 4]);
    program.run();
    process.stdout.write(program.read(c).join());`;
  const flags = ['--import=tsx', '--input-type=module', '-e', script];
  return promisify(execFile)(process.execPath, flags, { env: { ...process.env, ...env } });
}

test('processes that compile the same kernels at once all get the right answer', async () => {
  const finished = await Promise.all([start(), start(), start(), start()]);
  expect(finished.map((it) => it.stdout)).toEqual(['11', '11', '11', '11']);
  // A library and its entry, for the kernels and for the trial build.
  expect(readdirSync(join(process.env.SIGLAB_CACHE, 'kernels'))).toHaveLength(4);
});

test('a missing compiler is named, with the remedy', () => {
  vi.stubEnv('CC', 'no-such-compiler');
  expect(() => build([], { device: 'native' })).toThrow(
    '"no-such-compiler" does not run. Install GCC or Clang',
  );
});

test('where the trial build fails, the portable backend runs, and one line says so', async () => {
  const { stdout, stderr } = await start({ CC: 'no-such-compiler' });
  expect(stdout).toBe('11');
  expect(stderr).toMatch(/^The C compiler .* portable backend .* For the fast one, .*\n$/);
});

test('a process with no compiler borrows one, and then finds the library in the cache', async ({
  skip,
}) => {
  skip(process.platform !== 'linux', 'clusters run Linux');
  const folder = join(process.env.SIGLAB_CACHE, 'requests');
  const env = { CC: 'no-such-compiler', SIGLAB_BUILD_REQUESTS: folder };
  const serving = setInterval(() => serveBuildRequests(folder), 50);
  const first = await start(env).finally(() => clearInterval(serving));
  expect([first.stdout, (await start(env)).stdout]).toEqual(['11', '11']);
});

test('Clang builds the same kernels', async ({ skip }) => {
  skip(spawnSync('clang', ['--version']).status !== 0, 'clang is not on the path');
  expect((await start({ CC: 'clang' })).stdout).toBe('11');
});
