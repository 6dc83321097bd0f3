/** Turns scheduled kernels into the source of one C library. */
import { emitBody } from '../emit/c.ts';
import { identifier, scalarTypes, typeName } from '../emit/syntax.ts';
import type { Storage } from '../language/buffer.ts';
import type { Expr } from '../language/expression.ts';
import type { Routine } from '../processor/dispatch.ts';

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
  ];
}

function routineSource({ kernel, parameters }: Routine, name: string): string[] {
  const names = new Map<Storage | Expr, string>(parameters.map((it, i) => [it, `p${i}`]));
  names.set(kernel.axes[0], 'task');
  const pointers = parameters.map(
    ({ type }, i) => `${typeName({ type, width: 1 })} *restrict p${i}`,
  );
  return [
    `static inline void ${name}_loop(${[...pointers, 'idx begin', 'idx end'].join(', ')}) {`,
    'for (idx task = begin; task < end; task++) {',
    ...emitBody(kernel.body, { names }),
    '}}',
    `static void ${name}(void **p, idx begin, idx end) {`,
    `  ${name}_loop(${[...parameters.map((_, i) => `p[${i}]`), 'begin', 'end'].join(', ')});`,
    '}',
  ];
}

/**
 * The only fixed C: threads take tasks from one list in order, and each task waits until the number
 * that it names have finished. The list is gone through in `rounds`, and a task does its calls
 * `repeats` times. Nothing outlives the call. Denormal numbers, which slow x86 down a hundredfold,
 * count as zero. `claim` asks for large pages. `processor/dispatch.ts` fills in the tables.
 */
const dispatcher = `
#include <pthread.h>
#include <sched.h>
typedef struct { idx after, firstCall, endCall, begin, end, step; } Task;
typedef struct { idx routine, firstPointer; } Call;
typedef struct { const Task *tasks; idx count, rounds, repeats; const Call *calls; _Alignas(64) idx next; _Alignas(64) idx done; } Queue;
typedef struct { Queue *queue; void **pointers; pthread_t thread; int started; } Worker;

static void *work(void *argument) {
  Worker *worker = argument;
  Queue *queue = worker->queue;
#ifdef __SSE__
  unsigned mode = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(mode | 0x8040);
#endif
  for (idx t; (t = __atomic_fetch_add(&queue->next, 1, __ATOMIC_RELAXED)) < queue->count * queue->rounds;) {
    Task task = queue->tasks[t % queue->count];
    task.after += t - t % queue->count;
    for (idx spins = 0; __atomic_load_n(&queue->done, __ATOMIC_ACQUIRE) < task.after; spins++)
      if (spins > 2000) sched_yield();
    for (idx i = task.begin; i < task.end; i += task.step)
      for (idx repeat = 0; repeat < queue->repeats; repeat++)
        for (const Call *call = queue->calls + task.firstCall; call < queue->calls + task.endCall; call++)
          routines[call->routine](worker->pointers + call->firstPointer, i, i + task.step);
    __atomic_fetch_add(&queue->done, 1, __ATOMIC_RELEASE);
  }
#ifdef __SSE__
  __builtin_ia32_ldmxcsr(mode);
#endif
  return 0;
}

#ifdef __linux__
#include <sys/mman.h>
void claim(void *memory, idx bytes) { madvise(memory, bytes, MADV_HUGEPAGE); }
#else
void claim(void *memory, idx bytes) {}
#endif

void run(const Task *tasks, int count, int rounds, int repeats, const Call *calls, void **pointers, int pointersEach, int threads) {
  Queue queue = {tasks, count, rounds, repeats, calls};
  Worker workers[threads];
  for (int i = 0; i < threads; i++) {
    workers[i] = (Worker){&queue, pointers + (idx)i * pointersEach};
    if (i > 0) workers[i].started = !pthread_create(&workers[i].thread, 0, work, workers + i);
  }
  work(workers);
  for (int i = 1; i < threads; i++) if (workers[i].started) pthread_join(workers[i].thread, 0);
}`;

export function librarySource(routines: readonly Routine[]): string {
  const names = routines.map(({ kernel }, i) => identifier('k', i, kernel.name));
  return [
    ...prelude(),
    ...routines.flatMap((routine, i) => routineSource(routine, names[i])),
    `static void (*const routines[])(void **, idx, idx) = {${[...names, 0].join(', ')}};`,
    dispatcher,
  ].join('\n');
}
