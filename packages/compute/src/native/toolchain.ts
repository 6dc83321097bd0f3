/** The system's C compiler, and what it says about this processor. */
import { spawnSync } from 'node:child_process';
import type { VectorUnit } from './vector-units.ts';

export interface Toolchain {
  /** Differs whenever the same source could give a different library. */
  readonly identity: string;
  readonly processorHas: (feature: string) => boolean;
  /** Builds a shared library at `path`. */
  compile(source: string, unit: VectorUnit, path: string): void;
}

const commonFlags = [
  ...['-O2', '-shared', '-fPIC', '-pthread', '-pipe', '-w'],
  ...['-fwrapv', '-fno-strict-aliasing', '-fno-math-errno', '-fno-trapping-math'],
  ...['-ffp-contract=fast', '-ftree-vectorize'],
];

/** Starts the source of `exact` kernels. GCC, and Clang under our flags, ignore its pragma. */
export const exactHeading = '#pragma STDC FP_CONTRACT OFF\n#define EXACT\n';

/** GCC's vectoriser of straight code fuses complex products even where contraction is off. */
export const flagsFor = (source: string) =>
  source.startsWith(exactHeading)
    ? [...commonFlags, '-ffp-contract=off', '-fno-tree-slp-vectorize']
    : commonFlags;

export const compilerCommand = () =>
  process.env.CC || (process.platform === 'win32' ? 'gcc' : 'cc');

const probed = new Map<string, Toolchain | undefined>();

/** The compiler that `CC` names, or the usual one, if it runs. */
export function systemToolchain(): Toolchain | undefined {
  const command = compilerCommand();
  if (!probed.has(command)) probed.set(command, probe(command));
  return probed.get(command);
}

function probe(command: string): Toolchain | undefined {
  const run = (flags: string[], input: string) =>
    spawnSync(command, flags, { input, encoding: 'utf8', maxBuffer: Infinity });
  const native = process.arch === 'x64' ? ['-march=native'] : [];
  const { status, stdout: macros } = run([...native, '-dM', '-E', '-x', 'c', '-'], '');
  if (status !== 0) return undefined;
  return {
    identity: [/__VERSION__ (.*)/.exec(macros)?.[1], ...commonFlags].join(' '),
    processorHas: (feature) => macros.includes(`__${feature.toUpperCase()}__`),
    compile(source, { features }, path) {
      const flags = [...flagsFor(source), ...features.map((it) => `-m${it}`)];
      const { status, signal, stderr } = run([...flags, '-x', 'c', '-', '-o', path, '-lm'], source);
      if (status === 0) return;
      throw new Error(`${command} could not build the kernels: ${signal ?? stderr.slice(0, 2000)}`);
    },
  };
}
