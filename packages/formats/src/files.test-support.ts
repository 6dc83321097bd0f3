import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, type TestContext } from 'vitest';

export const folder = mkdtempSync(join(tmpdir(), 'siglab formats '));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

export function saved(name: string, ...parts: (string | Uint8Array)[]): string {
  const path = join(folder, name);
  writeFileSync(path, Buffer.concat(parts.map((part) => Buffer.from(part))));
  return path;
}

/** Another project's test file. */
export function publicFile(skip: TestContext['skip'], name: string): string {
  const files = join(process.env.SIGLAB_DATA ?? folder, 'formats');
  skip(!existsSync(files), 'SIGLAB_DATA holds no formats folder');
  return join(files, name);
}

/** Runs a script in the test's folder, and returns the JSON that it prints. */
export function python(skip: TestContext['skip'], module: string, script: string) {
  const probe = `import importlib.util as u; assert u.find_spec("${module}")`;
  // segyio comes from Debian, as conda-forge builds it only for Python 3.8.
  const program = [process.env.SIGLAB_PYTHON ?? 'python3', '/usr/bin/python3'].find(
    (candidate) => spawnSync(candidate, ['-c', probe]).status === 0,
  );
  skip(!program, `needs SIGLAB_PYTHON to name a Python with ${module}`);
  const words = ['-c', `import json, ${module}\n${script}`];
  return JSON.parse(execFileSync(program, words, { cwd: folder, encoding: 'utf8' }) || 'null');
}

/** What the reference encoder makes of a WAV file. */
export function flacOf(skip: TestContext['skip'], wav: Uint8Array, ...options: string[]): string {
  skip(spawnSync('flac', ['--version']).status !== 0, 'flac is not on the path');
  const path = join(folder, 'encoded.FLAC');
  const words = ['--totally-silent', '-f', '--lax', '--no-padding', '--channel-map=none'];
  execFileSync('flac', [...words, ...options, '-o', path, saved('source.wav', wav)]);
  return path;
}

export const sameValues = (a: Float32Array[], b: Float32Array[]) =>
  a.length === b.length &&
  a.every((values, at) => values.length === b[at].length && values.every((x, i) => x === b[at][i]));
