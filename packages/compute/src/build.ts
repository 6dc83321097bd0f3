import { readFileSync, writeFileSync } from 'node:fs';
import { codeHash, sizeOf } from '@siglab/core';
import { cached } from './cache.ts';
import { cudaTarget } from './cuda/target.ts';
import { arrayTypes, type Buffer, type Storage } from './language/buffer.ts';
import type { Kernel } from './language/kernel.ts';
import { parametersOf } from './language/traversal.ts';
import { nativeTarget } from './native/target.ts';
import type { BuildOptions, Plan, Program, Target } from './program.ts';

const targetFor = (options: BuildOptions): Target =>
  options.device === 'cuda' ? cudaTarget() : nativeTarget(options);

/** Throws a `BadInputError` that says what is missing, if kernels cannot run on the device. */
export const checkDevice = (options: BuildOptions): void => void targetFor(options);

/** Compiles kernels for a device. */
export function build(kernels: readonly Kernel[], options: BuildOptions = {}): Program {
  const target = targetFor(options);
  const lasting = [...new Set(kernels.flatMap(parametersOf))].filter((it) => !it.temporary);
  return load(target, target.plan(kernels, lasting), lasting);
}

export interface Recipe {
  /** Equal for two recipes only if they describe the same kernels on like buffers. */
  readonly key: string;
  /** Every buffer of the kernels that is not temporary. */
  readonly buffers: readonly Buffer[];
  readonly describe: () => readonly Kernel[];
}

/** Like `build`, but kernels that this code has met before are not even described again. */
export function buildCached(
  { key, buffers, describe }: Recipe,
  options: BuildOptions = {},
): Program {
  const target = targetFor(options);
  const lasting = buffers.map((it) => it.storage);
  const path = cached(JSON.stringify([codeHash(), target.identity, key]), '.json', (draft) =>
    writeFileSync(draft, JSON.stringify(target.plan(describe(), lasting))),
  );
  return load(target, JSON.parse(readFileSync(path, 'utf8')), lasting);
}

function load(target: Target, plan: Plan, lasting: readonly Storage[]): Program {
  const offsets = new Map(lasting.map((storage, i) => [storage, plan.offsets[i]]));
  let executable = target.load(plan);
  const offsetOf = ({ storage, shape }: Buffer, length: number) => {
    const offset = offsets.get(storage);
    if (offset === undefined) throw new Error('This buffer is temporary, or no kernel uses it.');
    if (sizeOf(shape) !== storage.size)
      throw new Error('Read or write a whole buffer, not a window.');
    if (length === storage.size) return offset;
    throw new RangeError(`A buffer of [${shape.join()}] was given ${length} values.`);
  };
  return {
    write(buffer, values) {
      const Type = arrayTypes[buffer.storage.type];
      executable.write(
        offsetOf(buffer, values.length),
        values instanceof Type ? values : new Type(values),
      );
    },
    read(buffer) {
      const values = new arrayTypes[buffer.storage.type](buffer.storage.size);
      executable.read(offsetOf(buffer, values.length), values);
      return values;
    },
    run: () => executable.run(),
    dispose() {
      executable.dispose();
      executable = { write: refuse, read: refuse, run: refuse, dispose() {} };
    },
  };
}

function refuse(): never {
  throw new Error('This program has been disposed of.');
}
