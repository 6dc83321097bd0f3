/** Turns launches into the source of one CUDA module. */
import { emitBody } from '../emit/c.ts';
import { identifier, scalarTypes, typeName } from '../emit/syntax.ts';
import type { Storage } from '../language/buffer.ts';
import type { Expr } from '../language/expression.ts';
import { alignment } from '../schedule/memory.ts';
import type { Launch, Routine } from './launches.ts';
import { blockThreads, unrollingFor } from './layout.ts';

const exchangeBytes = 32 * blockThreads;

/**
 * The only fixed CUDA. `across` joins each of some values over the `count` threads that lie `stride`
 * apart: by shuffles within a warp and through shared memory between warps, always in the same order.
 * From sm_90 on, a launch starts while the one before still runs, and waits in `awaitTurn`.
 */
const prelude = `
${Object.entries(scalarTypes)
  .map(([name, type]) => `typedef ${type} ${name};`)
  .join('\n')}
#define UNROLL _Pragma("unroll")
#define bits_as_f32 __int_as_float
#define bits_as_i32 __float_as_int
template <class T> __device__ T join_add(T a, T b) { return a + b; }
template <class T> __device__ T join_max(T a, T b) { return a < b || b != b ? b : a; }
template <class T> __device__ T join_min(T a, T b) { return a > b || b != b ? b : a; }
__shared__ f64 exchange[${exchangeBytes / 8}];
template <int stride, int count, class T, T join(T, T), int length> __device__ __forceinline__ void across(T (&values)[length]) {
  const int team = stride * count, apart = stride < 32 ? 32 : stride, most = sizeof exchange / sizeof(T[${blockThreads}]);
  T (*slots)[${blockThreads}] = (T (*)[${blockThreads}])exchange;
  UNROLL for (int step = stride; step < team && step < 32; step *= 2)
    UNROLL for (int i = 0; i < length; i++) values[i] = join(values[i], __shfl_xor_sync(~0u, values[i], step));
  if (team <= 32) return;
  UNROLL for (int first = 0; first < length; first += most) {
    __syncthreads();
    UNROLL for (int i = first; i < first + most && i < length; i++) slots[i - first][threadIdx.x] = values[i];
    __syncthreads();
    if (threadIdx.x % team < apart)
      UNROLL for (int i = first; i < first + most && i < length; i++)
        UNROLL for (int other = apart; other < team; other += apart) values[i] = join(values[i], slots[i - first][threadIdx.x + other]);
  }
}
__device__ __forceinline__ void awaitTurn() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}`;

function routineSource({ kernel, parameters }: Routine, name: string): string {
  const { block, tile, sharer, sharersAdjacent } = kernel;
  const names = new Map<Storage | Expr, string>(parameters.map((it, i) => [it, `p${i}`]));
  names.set(block, 'block').set(tile, 'tile').set(sharer, 'sharer');
  const [tileStride, sharerStride] = sharersAdjacent ? [sharer.extent, 1] : [1, tile.extent];
  const pointers = parameters.map(
    ({ type }, i) => `${typeName({ type, width: 1 })} *__restrict__ p${i}`,
  );
  const body = emitBody(kernel.body, {
    names,
    hasQuads: true,
    acrossThreads({ combine, term: { type } }, array) {
      return `across<${sharerStride}, ${sharer.extent}, ${typeName({ type, width: 1 })}, join_${combine}>(${array})`;
    },
    innerLoopHint: (sums) => `#pragma unroll ${unrollingFor(sums)}`,
  });
  return [
    `__device__ __forceinline__ void ${name}(${['idx block', ...pointers].join(', ')}) {`,
    `  idx tile = threadIdx.x / ${tileStride} % ${tile.extent};`,
    `  idx sharer = threadIdx.x / ${sharerStride} % ${sharer.extent};`,
    ...body,
    '}',
  ].join('\n');
}

/** The parameters and body of a launch's entry point, which gives each block to its routine. */
function entrySource({ members, pointers }: Launch, nameOf: (routine: Routine) => string): string {
  let [firstBlock, firstPointer] = [0, 0];
  const cases = members.map(({ routine, calls }) => {
    const { blocks } = routine.kernel;
    const [block, count] = [`(blockIdx.x - ${firstBlock})`, routine.parameters.length];
    const call = calls > 1 ? `${block} / ${blocks}` : '0';
    const pointers = routine.parameters.map(({ type }, i) => {
      const address = `memory + offsets.of[${firstPointer + i} + ${call} * ${count}] * ${alignment}ull`;
      return `(${typeName({ type, width: 1 })} *)(${address})`;
    });
    firstBlock += blocks * calls;
    firstPointer += count * calls;
    return `if (blockIdx.x < ${firstBlock}) ${nameOf(routine)}(${[`${block} % ${blocks}`, ...pointers].join(', ')});`;
  });
  return `(char *memory, const __grid_constant__ Offsets<${pointers.length}> offsets) {\n  awaitTurn();\n  ${cases.join('\n  else ')}\n}`;
}

/** The module, and the name of each launch's entry point in it. */
export function moduleSource(launches: readonly Launch[]): { source: string; entries: string[] } {
  const routines = [...new Set(launches.flatMap(({ members }) => members.map((it) => it.routine)))];
  const nameOf = (routine: Routine) =>
    identifier('k', routines.indexOf(routine), routine.kernel.name);
  const entryNames = new Map<string, string>();
  const entries = launches.map((launch) => {
    const text = entrySource(launch, nameOf);
    const label = launch.members.map((it) => it.routine.kernel.name).join(' ');
    const name = entryNames.get(text) ?? identifier('launch', entryNames.size, label);
    entryNames.set(text, name);
    return name;
  });
  const isHuge = routines.some(({ parameters }) => parameters.some((it) => it.size >= 2 ** 30));
  const source = [
    prelude,
    `typedef ${isHuge ? 'i64' : 'i32'} idx;`,
    'template <int count> struct Offsets { unsigned of[count]; };',
    ...routines.map((routine) => routineSource(routine, nameOf(routine))),
    ...[...entryNames].map(
      ([text, name]) =>
        `extern "C" __global__ void __launch_bounds__(${blockThreads}) ${name}${text}`,
    ),
  ].join('\n');
  return { source, entries };
}
