import { type Buffer, buildTiered, type Values } from '@siglab/compute';
import type { Bins } from '../spectra/bins.ts';
import { type Chain, roundedUp } from './chain.ts';

export interface Threads {
  /** All cores by default. The result does not depend on it. */
  readonly threads?: number;
}

/** A compiled chain. Its views show its own memory, and last until its next run. */
export interface ChainProgram<Name extends string> {
  view(name: Name): Values;
  row(name: Name, slot: number): Values;
  /** A row of a buffer that holds real parts and then imaginary ones. */
  bins(name: Name, slot: number): Bins;
  run(): void;
  /** Takes any number of items through the chain, each in the slot of one row. */
  pass(count: number, stages: Stages): void;
}

interface Stages {
  load(item: number, slot: number): void;
  take?(item: number, slot: number): void;
  /** Around each run, with the number of slots in use. */
  before?(used: number): void;
  after?(): void;
}

interface Described<Name extends string> {
  readonly chain: Chain;
  readonly buffers: Record<Name, Buffer>;
}

/** Programs are kept for later jobs while the newer ones' buffers hold fewer numbers than this. */
const mostKept = 1 << 24;
/** Each counts for this many more, for its code and its temporaries. */
const overhead = 1 << 19;

const kept = new Map<string, { size: number; program: ChainProgram<string> }>();

/** The programs of one description. `shape` must hold all that it depends on. */
export function programsOf<Shape, Name extends string>(
  name: string,
  describe: (shape: Shape) => Described<Name>,
) {
  return (shape: Shape, { threads }: Threads = {}): ChainProgram<Name> => {
    const key = JSON.stringify([name, shape]);
    const place = `${key} on ${threads}`;
    const entry = kept.get(place) ?? compiled(key, describe(shape), threads);
    if (!kept.delete(place)) makeRoomFor(entry.size);
    kept.set(place, entry);
    return entry.program;
  };
}

/** Those that were used longest ago go first. */
function makeRoomFor(size: number): void {
  let total = [...kept.values()].reduce((sum, entry) => sum + entry.size, size);
  for (const [place, entry] of kept) {
    if (total <= mostKept) return;
    kept.delete(place);
    total -= entry.size;
  }
}

function compiled(key: string, { chain, buffers }: Described<string>, threads?: number) {
  const { rows, kernels, batch } = chain;
  const tiered = buildTiered(key, kernels, { threads, batch });
  const view = (name: string) => tiered.view(buffers[name]);
  /** One of the runs along a buffer's last axis. */
  const row = (name: string, at: number) => {
    const { shape } = buffers[name];
    const length = shape[shape.length - 1];
    return view(name).subarray(at * length, (at + 1) * length);
  };
  const program: ChainProgram<string> = {
    view,
    row,
    bins: (name, slot) => ({ re: row(name, 2 * slot), im: row(name, 2 * slot + 1) }),
    run: () => tiered.run(),
    pass(count, stages) {
      for (let first = 0; first < count; first += rows) {
        const used = Math.min(rows, count - first);
        for (let slot = 0; slot < used; slot++) stages.load(first + slot, slot);
        stages.before?.(used);
        tiered.run();
        for (let slot = 0; slot < used; slot++) stages.take?.(first + slot, slot);
        stages.after?.();
      }
    },
  };
  const size = Object.values(buffers).reduce((sum, { storage }) => sum + storage.size, overhead);
  return { size, program };
}

/** The rows of a chain for so many items: enough to be worth threads, and few enough for the cache. */
export function rowsFor(count: number, length: number): number {
  const most = Math.min(Math.ceil(2 ** 18 / length), 128);
  const rows = Math.ceil(count / Math.ceil(count / most));
  return rows > 8 ? roundedUp(rows, 8) : rows;
}
