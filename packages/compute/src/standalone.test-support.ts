// A setup file that runs every native kernel of a test in a program of its own, in which each
// storage is a separate allocation: `SIGLAB_TEST_ON=sanitiser npm test -- FILES`, or `=neon`.
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { vi } from 'vitest';
import { cached } from './cache.ts';
import { bytesOf } from './language/buffer.ts';
import { librarySource } from './native/source.ts';
import { exactHeading, flagsFor, systemToolchain } from './native/toolchain.ts';
import { widestUnit } from './native/vector-units.ts';
import { dispatchOf } from './processor/dispatch.ts';
import { classifyKernels } from './processor/examples.ts';
import { checkFitsMachine, regionsIn } from './processor/memory.ts';
import { stagesOf } from './processor/stages.ts';

const machines = {
  sanitiser({ vectorBits }) {
    const unit = widestUnit(systemToolchain().processorHas, vectorBits);
    const checks = ['-O1', '-fsanitize=address', '-fno-sanitize-recover=all'];
    return { unit, compiler: ['gcc', ...checks, ...unit.features.map((it) => `-m${it}`)], run: [] };
  },
  neon: () => ({
    unit: { bits: 128, registers: 32 },
    compiler: ['aarch64-linux-gnu-gcc', '-static'],
    run: ['qemu-aarch64'],
  }),
};
const threads = 2;

/** It reads the lasting storages, runs one pass, and writes them back. */
function mainSource({ passes, calls }, sizes, lasting, pointers) {
  const table = (name, rows) => `static const idx ${name}[] = {${[...rows.flat(), 0]}};`;
  return `
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
${[table('sizes', sizes), table('places', pointers), table('callTable', calls)].join('\n')}
${passes.map(({ tasks }, i) => table(`tasks${i}`, tasks)).join('\n')}
static const idx *const taskTables[] = {${passes.map((_, i) => `tasks${i}`)}};
${table(
  'counts',
  passes.map(({ tasks }) => tasks.length),
)}
static void *storages[${sizes.length + 1}], *pointers[${pointers.flat().length + 1}];
int main(int count, char **words) {
  int pass = atoi(words[1]);
  for (int i = 0; i < ${sizes.length}; i++) storages[i] = memset(malloc(sizes[i]), 255, sizes[i]);
  for (int i = 0; i < ${pointers.flat().length}; i++) pointers[i] = storages[places[i]];
  for (int i = 0; i < ${lasting}; i++) fread(storages[i], 1, sizes[i], stdin);
  run((const Task *)taskTables[pass], counts[pass], atoi(words[2]), 1, (const Call *)callTable,
      pointers, ${pointers[0].length}, ${threads});
  for (int i = 0; i < ${lasting}; i++) fwrite(storages[i], 1, sizes[i], stdout);
}`;
}

function standaloneTarget(options) {
  const { unit, compiler, run } = machines[process.env.SIGLAB_TEST_ON](options);
  const { batch = [], exact } = options;
  return {
    identity: { unit, compiler, exact },
    plan(kernelLists, lasting) {
      const stages = kernelLists.map((kernels) => stagesOf(classifyKernels(kernels, batch)));
      const dispatch = dispatchOf(stages, { ...unit, exact }, threads);
      const privates = new Set(stages.flat().flatMap((it) => [...it.privates]));
      const all = [...new Set([...lasting, ...dispatch.pointers])];
      const storages = [...all, ...privates];
      const pointers = [
        dispatch.pointers.map((it) => storages.indexOf(it)),
        dispatch.pointers.map((it) => storages.lastIndexOf(it)),
      ];
      const main = mainSource(dispatch, storages.map(bytesOf), lasting.length, pointers);
      let bytes = 0;
      const offsets = lasting.map((it) => (bytes += bytesOf(it)) - bytesOf(it));
      const source = (exact ? exactHeading : '') + librarySource(dispatch.routines) + main;
      return { source, offsets, bytes };
    },
    load({ source, bytes }) {
      checkFitsMachine(bytes);
      const [program, ...flags] = compiler;
      const path = cached(compiler.join() + source, '.run', (draft) => {
        const common = flagsFor(source).filter((it) => it !== '-shared');
        const words = [...common, ...flags, '-x', 'c', '-', '-o', draft, '-lm'];
        execFileSync(program, words, { input: source });
      });
      chmodSync(path, 0o755);
      const memory = new Uint8Array(bytes);
      return {
        ...regionsIn(memory.buffer, 0),
        run(pass, times) {
          const [command, ...words] = [...run, path, `${pass}`, `${times}`];
          memory.set(execFileSync(command, words, { input: memory, maxBuffer: Infinity }));
        },
        dispose() {},
      };
    },
  };
}

vi.doMock('./native/target.ts', async (original) => ({
  ...(await original()),
  nativeTarget: standaloneTarget,
}));
