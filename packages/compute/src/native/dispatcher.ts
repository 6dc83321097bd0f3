/**
 * The only fixed C. The tasks that wait for the same number of others make a stage. Each thread does
 * its own share of a stage, so that its data stays in its core's cache, and then helps the others from
 * the ends of theirs. The list is gone through in `rounds`, and a task does its calls `repeats` times.
 * Nothing outlives the call. Denormal numbers, which slow x86 down a hundredfold, count as zero
 * in all but exact kernels.
 * `claim` asks for large pages. `processor/dispatch.ts` fills in the tables.
 */
export const dispatcher = `
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
typedef struct { idx after, firstCall, endCall, begin, end, step; } Task;
typedef struct { idx routine, firstPointer; } Call;
typedef struct { idx rounds, apart[15]; } Taken;
typedef struct { const Task *tasks; idx count, rounds, repeats, threads; const Call *calls; Taken *taken; _Alignas(128) idx done; } Queue;
typedef struct { Queue *queue; idx number; void **pointers; pthread_t thread; int started; } Worker;

static void attempt(Worker *worker, idx t, idx round) {
  Queue *queue = worker->queue;
  idx *taken = &queue->taken[t].rounds;
  if (__atomic_load_n(taken, __ATOMIC_RELAXED) != round) return;
  if (!__atomic_compare_exchange_n(taken, &round, round + 1, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) return;
  Task task = queue->tasks[t];
  for (idx i = task.begin; i < task.end; i += task.step)
    for (idx repeat = 0; repeat < queue->repeats; repeat++)
      for (const Call *call = queue->calls + task.firstCall; call < queue->calls + task.endCall; call++)
        routines[call->routine](worker->pointers + call->firstPointer, i, i + task.step);
  __atomic_fetch_add(&queue->done, 1, __ATOMIC_RELEASE);
}

static void *work(void *argument) {
  Worker *worker = argument;
  Queue *queue = worker->queue;
#if defined(__SSE__) && !defined(EXACT)
  unsigned mode = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(mode | 0x8040);
#endif
  for (idx done; (done = __atomic_load_n(&queue->done, __ATOMIC_ACQUIRE)) < queue->count * queue->rounds;) {
    idx round = done / queue->count, first = queue->tasks[done % queue->count].after, size = 1;
    while (first + size < queue->count && queue->tasks[first + size].after == first) size++;
    idx begin = (size * worker->number + queue->threads - 1) / queue->threads;
    idx end = (size * (worker->number + 1) + queue->threads - 1) / queue->threads;
    idx finished = round * queue->count + first + size;
    for (idx i = begin; i < end; i++) attempt(worker, first + i, round);
    for (idx i = begin + size - 1, spins = 0; __atomic_load_n(&queue->done, __ATOMIC_RELAXED) < finished;) {
      if (i >= end) attempt(worker, first + i-- % size, round);
      else if (spins++ > 2000) sched_yield();
    }
  }
#if defined(__SSE__) && !defined(EXACT)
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
  Queue queue = {tasks, count, rounds, repeats, threads, calls, calloc(count, sizeof(Taken))};
  Worker workers[threads];
  for (int i = 0; i < threads; i++) {
    workers[i] = (Worker){&queue, i, pointers + (idx)i * pointersEach};
    if (i > 0) workers[i].started = !pthread_create(&workers[i].thread, 0, work, workers + i);
  }
  work(workers);
  for (int i = 1; i < threads; i++) if (workers[i].started) pthread_join(workers[i].thread, 0);
  free(queue.taken);
}`;
