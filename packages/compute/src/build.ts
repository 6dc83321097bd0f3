import { readFileSync, writeFileSync } from 'node:fs';
import { codeHash, distinct, sizeOf } from '@siglab/core';
import { cached } from './cache.ts';
import { targetFor } from './devices.ts';
import { operationsOf } from './language/arithmetic.ts';
import { arrayTypes, type Buffer, type Storage, type Values } from './language/buffer.ts';
import type { Kernel } from './language/kernel.ts';
import { parametersOf } from './language/traversal.ts';
import type { BuildOptions, Passes, Plan, Program, Target } from './program.ts';

/** The floating-point operations that all programs have done so far. */
export const workDone = { operations: 0 };

/** A plan, and its passes in order. */
interface Prepared {
  readonly plan: Plan;
  readonly passes: readonly { name: string; operations: number }[];
}

export const namedPasses = (passes: Passes): Record<string, readonly Kernel[]> =>
  isList(passes) ? { main: passes } : passes;

const isList = (passes: Passes): passes is readonly Kernel[] => Array.isArray(passes);

function prepare(target: Target, passes: Passes, lasting: readonly Storage[]): Prepared {
  const named = namedPasses(passes);
  return {
    plan: target.plan(Object.values(named), lasting),
    passes: Object.entries(named).map(([name, kernels]) => ({
      name,
      operations: operationsOf(kernels),
    })),
  };
}

export function lastingOf(passes: Passes): Storage[] {
  const kernels = Object.values(namedPasses(passes)).flat();
  return distinct(kernels.flatMap(parametersOf)).filter((it) => !it.temporary);
}

/** Compiles kernels for a device. */
export function build(passes: Passes, options: BuildOptions = {}): Program {
  const target = targetFor(options);
  const lasting = lastingOf(passes);
  return load(target, prepare(target, passes, lasting), lasting);
}

export interface Recipe {
  /** Equal for two recipes only if they describe the same kernels on like buffers. */
  readonly key: string;
  /** Every buffer of the kernels that is not temporary. */
  readonly buffers: readonly Buffer[];
  readonly describe: () => Passes;
}

/** Like `build`, but kernels that this code has met before are not even described again. */
export function buildCached(
  { key, buffers, describe }: Recipe,
  options: BuildOptions = {},
): Program {
  const target = targetFor(options);
  const lasting = buffers.map((it) => it.storage);
  const path = cached(JSON.stringify([codeHash(), target.identity, key]), '.json', (draft) =>
    writeFileSync(draft, JSON.stringify(prepare(target, describe(), lasting))),
  );
  return load(target, JSON.parse(readFileSync(path, 'utf8')), lasting);
}

function load(target: Target, { plan, passes }: Prepared, lasting: readonly Storage[]): Program {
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
  const readInto = <Into extends Values>(buffer: Buffer, into: Into) => {
    const { type } = buffer.storage;
    if (!(into instanceof arrayTypes[type])) throw new TypeError(`This buffer holds ${type}.`);
    executable.read(offsetOf(buffer, into.length), into);
    return into;
  };
  for (const [{ type, contents }, offset] of offsets) {
    if (contents) executable.write(offset, new arrayTypes[type](contents));
  }
  return {
    write(buffer, values) {
      const Type = arrayTypes[buffer.storage.type];
      executable.write(
        offsetOf(buffer, values.length),
        values instanceof Type ? values : new Type(values),
      );
    },
    read: (buffer) => readInto(buffer, new arrayTypes[buffer.storage.type](buffer.storage.size)),
    readInto,
    view(buffer) {
      const [{ memory }, { type, size }] = [executable, buffer.storage];
      if (!memory) throw new Error("This program's memory cannot be viewed.");
      const Type: new (bytes: ArrayBufferLike, start: number, size: number) => Values =
        arrayTypes[type];
      return new Type(memory.bytes, memory.start + offsetOf(buffer, size), size);
    },
    run(times = 1, name = passes[0].name) {
      const pass = passes.findIndex((it) => it.name === name);
      if (pass < 0) throw new Error(`This program has no pass named "${name}".`);
      if (!Number.isInteger(times) || times < 0)
        throw new RangeError(`A pass cannot run ${times} times. Use a whole number from 0.`);
      executable.run(pass, times);
      workDone.operations += times * passes[pass].operations;
    },
    dispose() {
      executable.dispose();
      executable = { write: refuse, read: refuse, run: refuse, dispose() {} };
    },
  };
}

function refuse(): never {
  throw new Error('This program has been disposed of.');
}
