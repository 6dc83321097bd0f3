import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { buffer, buildTiered, kernel, patience, table } from './index.ts';

const folder = mkdtempSync(join(tmpdir(), 'siglab-tiers-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Each run adds x² − 1, read backwards and in strides. A fused product would leave 2⁻²⁴ more. */
function runThrice(key = 'excess') {
  patience.seconds = 1e-9;
  const [x, totals] = [table(Array.from({ length: 256 }, (_, n) => 1 + n / 4096)), buffer([32])];
  const excess = (n) => x.at(n).mul(x.at(n)).sub(1);
  const add = kernel('add', [32], (i) => {
    const last = i.neg().add(31);
    totals.set([last], totals.at(last).add(excess(i.mul(8).add(5))));
  });
  const [tiny, half] = [table([2 ** -130]), buffer([])];
  const halve = kernel('halve', [], () => half.set([], tiny.at(0).mul(0.5)));
  const program = buildTiered(key, [add, halve]);
  for (let run = 0; run < 3; run++) program.run();
  const expected = (_, i) => 3 * (Math.fround((1 + (8 * (31 - i) + 5) / 4096) ** 2) - 1);
  expect(program.view(totals)).toEqual(new Float32Array(32).map(expected));
  expect(program.view(half)[0]).toBe(2 ** -131);
}

test('a program keeps its memory, rounding and denormals when it is compiled', () => {
  vi.stubEnv('SIGLAB_CACHE', folder);
  runThrice();
  expect(readdirSync(join(folder, 'kernels')).join()).toMatch(/\.(so|dll|run)/);
});

test('it runs where the cache cannot be written', () => {
  writeFileSync(join(folder, 'file'), '');
  vi.stubEnv('SIGLAB_CACHE', join(folder, 'file'));
  runThrice();
});

test('it runs where WebAssembly gets no memory', () => {
  vi.stubEnv('SIGLAB_CACHE', folder);
  const memory = vi.spyOn(WebAssembly, 'Memory').mockImplementation(function () {
    throw new RangeError('could not allocate memory');
  });
  onTestFinished(() => memory.mockRestore());
  runThrice('never compiled');
  expect(memory).toHaveBeenCalledOnce();
});
