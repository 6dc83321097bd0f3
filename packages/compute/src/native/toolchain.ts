/** The system's C compiler, and what it says about this processor. */
import { spawnSync } from 'node:child_process';
import { BadInputError } from '@siglab/core';

export type VectorBits = 128 | 256 | 512;

export interface VectorUnit {
  readonly bits: VectorBits;
  readonly registers: number;
  readonly flags: readonly string[];
}

export interface Toolchain {
  readonly command: string;
  /** Differs whenever the same source and flags could give a different library. */
  readonly identity: string;
  /** The vector units that this processor has, widest first. */
  readonly units: readonly VectorUnit[];
}

const avx512Features = ['avx512f', 'avx512vl', 'avx512dq', 'avx512bw', 'fma'];
const x64Units = [
  { bits: 512, registers: 32, features: avx512Features },
  { bits: 256, registers: 16, features: ['avx2', 'fma'] },
  { bits: 128, registers: 16, features: [] },
] as const;

const toolchains = new Map<string, Toolchain>();

/** The compiler that `CC` names, or the usual one. */
export function findToolchain(): Toolchain {
  const command = process.env.CC || (process.platform === 'win32' ? 'gcc' : 'cc');
  const toolchain = toolchains.get(command) ?? probe(command);
  toolchains.set(command, toolchain);
  return toolchain;
}

function probe(command: string): Toolchain {
  const isX64 = process.arch === 'x64';
  const flags = [...(isX64 ? ['-march=native'] : []), '-dM', '-E', '-x', 'c', '-'];
  const { status, stdout: macros } = spawnSync(command, flags, { input: '', encoding: 'utf8' });
  if (status !== 0) {
    throw new BadInputError(
      `The C compiler "${command}" does not run. Install GCC or Clang, or set CC to one.`,
    );
  }
  const has = (feature: string) => macros.includes(`__${feature.toUpperCase()}__`);
  const units: VectorUnit[] = isX64
    ? x64Units
        .filter(({ features }) => features.every(has))
        .map(({ bits, registers, features }) => ({
          bits,
          registers,
          flags: features.map((it) => `-m${it}`),
        }))
    : [{ bits: 128, registers: 32, flags: [] }];
  const version = /__VERSION__ (.*)/.exec(macros)?.[1];
  return { command, identity: [process.platform, process.arch, version].join(), units };
}

/** The widest vector unit that the processor has, up to `mostBits` or `SIGLAB_VECTOR_BITS`. */
export function chooseVectorUnit(mostBits: number | string | undefined): VectorUnit {
  const limit = mostBits ?? (process.env.SIGLAB_VECTOR_BITS || Infinity);
  const unit = findToolchain().units.find(({ bits }) => bits <= Number(limit));
  if (!unit) throw new BadInputError(`SIGLAB_VECTOR_BITS is "${limit}". Use 128, 256 or 512.`);
  return unit;
}

/** Builds a shared library at `path`. */
export function compileLibrary(source: string, flags: readonly string[], path: string): void {
  const { command } = findToolchain();
  const { status, signal, stderr } = spawnSync(
    command,
    [...flags, '-x', 'c', '-', '-o', path, '-lm'],
    {
      input: source,
      encoding: 'utf8',
      maxBuffer: Infinity,
    },
  );
  if (status !== 0) {
    throw new Error(`${command} could not build the kernels: ${signal ?? stderr.slice(0, 2000)}`);
  }
}

export function flagsFor(unit: VectorUnit): string[] {
  return [
    ...['-O2', '-shared', '-fPIC', '-pthread', '-pipe', '-w'],
    ...['-fwrapv', '-fno-strict-aliasing', '-fno-math-errno', '-fno-trapping-math'],
    ...['-ffp-contract=fast', '-ftree-vectorize', ...unit.flags],
  ];
}
