/** The threads that work through a module's tasks together. */
import { Worker } from 'node:worker_threads';
import type { ProcessorPlan } from '../processor/plan.ts';

interface Orders extends Pick<ProcessorPlan, 'passes' | 'calls'> {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  /** What the threads tell each other. */
  readonly board: Int32Array;
  /** Where this thread's pointers are listed. */
  readonly table: number;
  readonly thread: number;
}

/**
 * Tasks are numbered on from run to run, so a thread that wakes late takes nothing from an old one.
 * Workers get this function as text: it may use nothing from outside, and name no inner function.
 */
function join({ module, memory, board, passes, calls, table, thread }: Orders) {
  const [next, done, limit, first, pass, repeats, threads, failed] = [
    0, 16, 32, 33, 34, 35, 36, 37,
  ];
  const host = { memory, ...Object.fromEntries([['mod', (a: number, b: number) => a % b]]) };
  const { exports } = new WebAssembly.Instance(module, { host: Object.setPrototypeOf(host, Math) });
  const routines = calls
    .map(([routine]) => exports[routine])
    .filter((it) => typeof it === 'function');

  return (run?: { pass: number; rounds: number; repeats: number; threads: number }) => {
    if (run) {
      board.set([board[limit], run.pass, run.repeats, run.threads], first);
      Atomics.add(board, limit, run.rounds * passes[run.pass].tasks.length);
      if (run.threads > 1) Atomics.notify(board, limit);
    }
    for (;;) {
      const [ticket, last] = [Atomics.load(board, next), Atomics.load(board, limit)];
      let awaited = last;
      let task: readonly number[] | undefined;
      if (ticket !== last && thread < board[threads]) {
        if (Atomics.compareExchange(board, next, ticket, ticket + 1) !== ticket) continue;
        const { tasks } = passes[board[pass]];
        const place = ((ticket - board[first]) | 0) % tasks.length;
        task = tasks[place];
        awaited = ticket - place + task[0];
      } else if (!run) {
        Atomics.wait(board, limit, last);
        continue;
      }
      for (let spins = 0, now; ((awaited - (now = Atomics.load(board, done))) | 0) > 0; spins++) {
        if (spins > 5000) Atomics.wait(board, done, now);
      }
      if (!task) return board[failed] === 0;
      const [, firstCall, endCall, begin, end, step] = task;
      try {
        for (let i = begin; i < end; i += step) {
          for (let repeat = board[repeats]; repeat > 0; repeat--) {
            for (let call = firstCall; call < endCall; call++) {
              routines[call](table + 4 * calls[call][1], i, i + step);
            }
          }
        }
      } catch {
        board[failed] = 1;
      }
      Atomics.add(board, done, 1);
      Atomics.notify(board, done);
    }
  };
}

const workerSource = `(${join.toString()})(process.getBuiltinModule('worker_threads').workerData)()`;

const dismiss = (workers: Worker[]) => workers.splice(0).forEach((it) => void it.terminate());
const abandoned = new FinalizationRegistry(dismiss);

/** This thread, and workers that start when a run is first worth them. They keep no process alive. */
export class Crew {
  private readonly workers: Worker[] = [];
  private readonly orders: Omit<Orders, 'table' | 'thread'>;
  private readonly work: ReturnType<typeof join>;

  constructor(
    orders: Omit<Orders, 'board' | 'table' | 'thread'>,
    private readonly tableOf: (thread: number) => number,
  ) {
    this.orders = { ...orders, board: new Int32Array(new SharedArrayBuffer(256)) };
    this.work = join({ ...this.orders, table: tableOf(0), thread: 0 });
    abandoned.register(this, this.workers);
  }

  run(run: { pass: number; rounds: number; repeats: number; threads: number }): void {
    for (let thread = this.workers.length + 1; thread < run.threads; thread++) {
      const workerData: Orders = { ...this.orders, table: this.tableOf(thread), thread };
      const worker = new Worker(workerSource, { eval: true, workerData, execArgv: [] });
      worker.unref();
      this.workers.push(worker);
    }
    if (!this.work(run)) throw new RangeError('A kernel reached outside its memory.');
  }

  dispose(): void {
    dismiss(this.workers);
  }
}
