/** Turns scheduled kernels into the source of one C library. */
import { emitBody } from '../emit/c.ts';
import { identifier, scalarTypes, typeName } from '../emit/syntax.ts';
import type { Storage } from '../language/buffer.ts';
import type { Expr } from '../language/expression.ts';
import type { Kernel } from '../language/kernel.ts';
import { accessesOf, storagesWrittenBy } from '../language/traversal.ts';
import type { Routine } from '../processor/dispatch.ts';
import { dispatcher } from './dispatcher.ts';

function prelude(): string[] {
  const types = Object.entries(scalarTypes).flatMap(([name, type]) => [
    `typedef ${type} ${name};`,
    ...[2, 4, 8, 16].map(
      (width) =>
        `typedef ${type} ${name}x${width} __attribute__((vector_size(${width} * sizeof(${type})), aligned(4)));`,
    ),
  ]);
  return [
    '#include <math.h>',
    ...types,
    'typedef i64 idx;',
    '#define bits_as_f32(x) ((union { i32 from; f32 to; }){x}.to)',
    '#define bits_as_i32(x) ((union { f32 from; i32 to; }){x}.to)',
    '#ifdef __clang__',
    '#define shuffle(lanes, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)',
    '#else',
    '#define shuffle(lanes, a, b, ...) __builtin_shuffle(a, b, (lanes){__VA_ARGS__})',
    '#endif',
  ];
}

/** Without it, GCC loads what follows a reduction ahead of time, and has no room left for the totals. */
const innerLoopHint = () => '__asm__ volatile("" ::: "memory");';

/**
 * One task that adds to memory. In a loop, its products would be moved out and so not be fused with
 * their sums, and it would round differently from the same kernel on two examples.
 */
function isLoneUpdate({ axes: [task], body }: Kernel): boolean {
  const written = storagesWrittenBy(body);
  return task.extent === 1 && accessesOf(body).some((it) => !it.isWrite && written.has(it.storage));
}

function routineSource({ kernel, parameters }: Routine, name: string): string[] {
  const names = new Map<Storage | Expr, string>(parameters.map((it, i) => [it, `p${i}`]));
  names.set(kernel.axes[0], 'task');
  const pointers = parameters.map(
    ({ type }, i) => `${typeName({ type, width: 1 })} *restrict p${i}`,
  );
  return [
    `static inline void ${name}_loop(${[...pointers, 'idx begin', 'idx end'].join(', ')}) {`,
    isLoneUpdate(kernel) ? '{' : 'for (idx task = begin; task < end; task++) {',
    ...emitBody(kernel.body, { names, innerLoopHint }),
    '}}',
    `static void ${name}(void **p, idx begin, idx end) {`,
    `  ${name}_loop(${[...parameters.map((_, i) => `p[${i}]`), 'begin', 'end'].join(', ')});`,
    '}',
  ];
}

export function librarySource(routines: readonly Routine[]): string {
  const names = routines.map(({ kernel }, i) => identifier('k', i, kernel.name));
  return [
    ...prelude(),
    ...routines.flatMap((routine, i) => routineSource(routine, names[i])),
    `static void (*const routines[])(void **, idx, idx) = {${[...names, 0].join(', ')}};`,
    dispatcher,
  ].join('\n');
}
