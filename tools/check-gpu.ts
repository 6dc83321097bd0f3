// Checks the cuda backend on this machine's GPU: `npm run -s check:gpu -- [CHECK…]`.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BadInputError } from '@siglab/core';
import { checkBackend, findGpu } from '@siglab/nn';
import { z } from 'zod';
import { measure } from './bench/processes.ts';

interface Finding {
  check: string;
  passed: boolean;
  measured?: string;
}

const node = process.execPath;
const vitest = [node, join('node_modules', 'vitest', 'vitest.mjs'), 'run'];
const studyTests = join('packages', 'experiments', 'src', 'studies', 'cuda.test.ts');

/** The least ratio of the peer's time to ours, for each row of the benchmarks. */
const leastRatios = {
  'train/separator': 2,
  'train/separator-4x': 2,
  'train/ship-cnn': 2,
  'train/u-net': 1,
  'train/u-net-seismic': 1,
  'stencil/marmousi': 0.7,
};

const rowSchema = z.object({
  name: z.string(),
  seconds: z.number(),
  peer: z.string().nullable(),
  ratio: z.number().nullable(),
});

function succeeds(check: string, [program, ...parameters]: string[], environment = {}): Finding {
  const { status, error } = spawnSync(program, parameters, {
    env: { ...process.env, ...environment },
    stdio: ['ignore', 2, 2],
  });
  return { check, passed: status === 0, measured: error?.message };
}

const checks: Record<string, () => Finding[]> = {
  tests: () => [succeeds('values, gradients and repeated bits', [...vitest, '-t', 'CUDA'])],

  sanitizer: () =>
    ['memcheck', 'racecheck'].map((tool) =>
      succeeds(`compute-sanitizer's ${tool}`, [
        ...['compute-sanitizer', '--tool', tool, '--error-exitcode', '1'],
        ...[...vitest, studyTests, '--pool', 'threads', '-t', 'finishes on CUDA'],
      ]),
    ),

  studies() {
    const home = mkdtempSync(join(tmpdir(), 'siglab-'));
    const command = [node, join('bin', 'siglab.js'), 'reproduce', '--backend', 'cuda'];
    const finding = succeeds("every study's quick profile", command, { SIGLAB_HOME: home });
    rmSync(home, { recursive: true });
    return [finding];
  },

  speed() {
    const bench = [node, '--import', 'tsx', join('tools', 'bench', 'main.ts')];
    const command = [...bench, 'train', 'stencil', '--backend', 'cuda', '--json'];
    command.push('--only', Object.keys(leastRatios).join('|'));
    const { rows } = measure(z.object({ rows: z.array(rowSchema) }), command, {});
    return Object.entries(leastRatios).map(([name, least]) => {
      const { seconds = NaN, peer, ratio } = rows.find((row) => row.name === name) ?? {};
      const comparison = ratio ? `${ratio.toFixed(2)} × the speed of ${peer}` : 'no PyTorch';
      return {
        check: `${name}: ${least} × its peer`,
        passed: (ratio ?? 0) >= least,
        measured: `${(1000 * seconds).toPrecision(3)} ms, ${comparison}`,
      };
    });
  },
};

try {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(checks);
  const unknown = names.find((name) => !Object.hasOwn(checks, name));
  if (unknown) {
    throw new BadInputError(
      `There is no check "${unknown}". Choose from ${Object.keys(checks).join(', ')}.`,
    );
  }
  checkBackend('cuda');
  const findings = names.flatMap((name) => checks[name]());
  console.log(findGpu());
  for (const { check, passed, measured } of findings) {
    console.log(`${passed ? 'passed' : 'FAILED'}  ${check}${measured ? ` (${measured})` : ''}`);
  }
  process.exitCode = findings.every((it) => it.passed) ? 0 : 1;
} catch (error) {
  if (!(error instanceof BadInputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
