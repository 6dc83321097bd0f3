import { execFileSync, spawnSync } from 'node:child_process';
import type { z } from 'zod';

/** By default glibc hands freed tensors back to the system, which slows PyTorch by up to a half. */
export const keepFreedMemory = { MALLOC_MMAP_MAX_: '0', MALLOC_TRIM_THRESHOLD_: String(2 ** 33) };

/** For our kernels, and for each of the libraries that PyTorch calls. */
export const heldToAvx2 = {
  SIGLAB_VECTOR_BITS: '256',
  ATEN_CPU_CAPABILITY: 'avx2',
  ONEDNN_MAX_CPU_ISA: 'AVX2',
  MKL_ENABLE_INSTRUCTIONS: 'AVX2',
};

/** Runs a program that prints one JSON document. Each side gets a process, and so its own peak. */
export function measure<Result>(
  schema: z.ZodType<Result>,
  [program, ...parameters]: string[],
  environment: Record<string, string>,
): Result {
  const printed = execFileSync(program, parameters, {
    env: { ...process.env, ...environment },
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  return schema.parse(JSON.parse(printed));
}

/** A Python that imports the modules: `SIGLAB_PYTHON`, or else one on the path. */
export function pythonWith(...modules: string[]): string | undefined {
  const candidates = process.env.SIGLAB_PYTHON
    ? [process.env.SIGLAB_PYTHON]
    : ['python3', 'python'];
  const found = candidates.find(
    (python) => spawnSync(python, ['-c', `import ${modules.join(', ')}`]).status === 0,
  );
  if (!found) {
    console.error(
      `No peer is timed: ${candidates.join(' or ')} cannot import ${modules.join(' and ')}. Set SIGLAB_PYTHON to a Python that can.`,
    );
  }
  return found;
}
