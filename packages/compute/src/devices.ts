import { BadInputError } from '@siglab/core';
import { cudaTarget } from './cuda/target.ts';
import { nativeProblem, nativeTarget } from './native/target.ts';
import { portableTarget } from './portable/target.ts';
import type { BuildOptions, Device, Target } from './program.ts';

const targets: Record<Device, (options: BuildOptions) => Target> = {
  native: nativeTarget,
  portable: portableTarget,
  cuda: cudaTarget,
};

export function targetFor(options: BuildOptions): Target {
  const { device = defaultDevice() } = options;
  if (Object.hasOwn(targets, device)) return targets[device](options);
  const known = Object.keys(targets).join(', ');
  throw new BadInputError(`Kernels cannot run on "${device}". Use ${known}.`);
}

/** Throws a `BadInputError` that says what is missing, if kernels cannot run on the device. */
export const checkDevice = (options: BuildOptions): void => void targetFor(options);

const waysToACompiler: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'run `xcode-select --install`',
  win32: "put MinGW-w64's GCC on the path",
};

let chosen: Device | undefined;

/** `native` where a trial build works. Otherwise `portable`, and the user is told so once. */
export function defaultDevice(): Device {
  if (chosen) return chosen;
  const problem = nativeProblem();
  // A forked worker leaves the telling to the command that started it.
  if (problem && !process.send) {
    const way = waysToACompiler[process.platform] ?? 'install GCC or Clang';
    console.warn(`${problem} The slower portable backend is used. For the fast one, ${way}.`);
  }
  return (chosen = problem ? 'portable' : 'native');
}
