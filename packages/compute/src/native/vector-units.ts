import { BadInputError } from '@siglab/core';

export type VectorBits = 128 | 256 | 512;

export interface VectorUnit {
  readonly bits: VectorBits;
  readonly registers: number;
  /** What the processor must have, by the names that compilers and Linux both use. */
  readonly features: readonly string[];
}

/** Those of this architecture, widest first. */
export const vectorUnits: readonly VectorUnit[] =
  process.arch === 'x64'
    ? [
        {
          bits: 512,
          registers: 32,
          features: ['avx512f', 'avx512vl', 'avx512dq', 'avx512bw', 'fma'],
        },
        { bits: 256, registers: 16, features: ['avx2', 'fma'] },
        { bits: 128, registers: 16, features: [] },
      ]
    : [{ bits: 128, registers: 32, features: [] }];

/** The widest unit that the processor has, up to `mostBits` or `SIGLAB_VECTOR_BITS`. */
export function widestUnit(has: (feature: string) => boolean, mostBits?: VectorBits): VectorUnit {
  const limit = mostBits ?? (process.env.SIGLAB_VECTOR_BITS || Infinity);
  const unit = vectorUnits.find(
    ({ bits, features }) => bits <= Number(limit) && features.every(has),
  );
  if (!unit) throw new BadInputError(`SIGLAB_VECTOR_BITS is "${limit}". Use 128, 256 or 512.`);
  return unit;
}
