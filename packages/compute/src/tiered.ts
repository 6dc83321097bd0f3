/** Kernels for jobs of any size: a small one never waits for the C compiler. */
import { writeFileSync } from 'node:fs';
import { codeHash, getOrMake } from '@siglab/core';
import { buildCached, lastingOf } from './build.ts';
import { cached, isCached } from './cache.ts';
import { Buffer, type Values } from './language/buffer.ts';
import type { Kernel } from './language/kernel.ts';
import type { BuildOptions, Program } from './program.ts';

/** How long kernels run as WebAssembly before they are worth compiling. */
export const patience = { seconds: 0.2 };

/**
 * Starts on one `portable` thread, and moves to the default device once it has run for long enough,
 * or at once if kernels with this key ever did. A view lasts only until the next run.
 *
 * Both give the same bits, but for denormal numbers, if the kernels call no library function and
 * each reduction has an axis of the grid to run its vectors along.
 */
export function buildTiered(
  key: string,
  kernels: readonly Kernel[],
  { threads, batch }: Pick<BuildOptions, 'threads' | 'batch'> = {},
): Pick<Program, 'view'> & { run(): void } {
  const buffers = lastingOf(kernels).map((storage) => new Buffer(storage, [storage.size]));
  const recipe = { key, buffers, describe: () => kernels };
  const compile = () => buildCached(recipe, { threads, batch, roundsProducts: true });
  const mark = JSON.stringify([codeHash(), key, 'worth compiling']);
  let isCompiled = patience.seconds === 0 || isCached(mark);
  let program = isCompiled
 ? compile() : buildCached(recipe, { device: 'portable', threads: 1, batch });
  let seconds = 0;
  const views = new Map<Buffer, Values>();

  function promote(): void {
    const compiled = compile();
    for (const buffer of buffers) compiled.write(buffer, program.view(buffer));
    cached(mark, '.json', (draft) => writeFileSync(draft, JSON.stringify(key)));
    program.dispose();
    views.clear();
    [program, isCompiled] = [compiled, true];
  }

  return {
    view: (buffer) => getOrMake(views, buffer, () => program.view(buffer)),
    run() {
      if (!isCompiled && seconds > patience.seconds) promote();
      const start = performance.now();
      program.run();
      seconds += (performance.now() - start) / 1000;
    },
  };
}
