/** Kernels for jobs of any size: a small one never waits for the C compiler. */
import { writeFileSync } from 'node:fs';
import { BadInputError, codeHash, getOrMake } from '@siglab/core';
import { build, buildCached, lastingOf } from './build.ts';
import { cached, isCached } from './cache.ts';
import { Buffer, type Values } from './language/buffer.ts';
import type { Kernel } from './language/kernel.ts';
import type { BuildOptions, Program } from './program.ts';

/** How long kernels run as WebAssembly before they are worth compiling. */
export const patience = { seconds: 0.25 };

/**
 * Starts on one `portable` thread, and moves to the default device once it has run for long enough,
 * or at once if kernels with this key ever did. A view lasts only until the next run.
 *
 * Both give the same bits, if the kernels call no library function.
 */
export function buildTiered(
  key: string,
  kernels: readonly Kernel[],
  { threads, batch }: Pick<BuildOptions, 'threads' | 'batch'> = {},
): Pick<Program, 'view'> & { run(): void } {
  const buffers = lastingOf(kernels).map((storage) => new Buffer(storage, [storage.size]));
  const mark = JSON.stringify([codeHash(), key, 'worth compiling']);
  const built = (options: BuildOptions) => {
    try {
      return buildCached({ key, buffers, describe: () => kernels }, options);
    } catch (error) {
      // WebAssembly needs no cache that can be written.
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      return undefined;
    }
  };
  const compile = () => built({ threads, batch, exact: true });
  const starter = { device: 'portable', threads: 1, batch, exact: true } as const;
  const startQuickly = () => {
    try {
      return built(starter) ?? build(kernels, starter);
    } catch (error) {
      // WebAssembly holds only 4 GiB, and reserves more addresses than `ulimit -v` may allow.
      if (error instanceof BadInputError || error instanceof RangeError) return undefined;
      throw error;
    }
  };
  const quick = patience.seconds === 0 || isCached(mark) ? undefined : startQuickly();
  let program = quick ?? compile() ?? build(kernels, starter);
  let secondsLeft = quick ? patience.seconds : Infinity;
  const views = new Map<Buffer, Values>();

  function promote(): void {
    secondsLeft = Infinity;
    const compiled = compile();
    if (!compiled) return;
    cached(mark, '.json', (draft) => writeFileSync(draft, JSON.stringify(key)));
    for (const buffer of buffers) compiled.write(buffer, program.view(buffer));
    program.dispose();
    views.clear();
    program = compiled;
  }

  return {
    view: (buffer) => getOrMake(views, buffer, () => program.view(buffer)),
    run() {
      if (secondsLeft < 0) promote();
      const start = performance.now();
      program.run();
      secondsLeft -= (performance.now() - start) / 1000;
    },
  };
}
