import { buffer, kernel, loop, select } from '@siglab/compute';
import { zeros } from '@siglab/core';
import { Chain, lanes } from '../kernels/chain.ts';
import { programsOf, rowsFor, type Threads } from '../kernels/programs.ts';
import { rowsOf } from './gather.ts';

/** A sorted window for each time. Each trace takes one value out of it and puts another in. */
const sorterFor = programsOf(
  'running medians',
  ({ rows, samples, width }: { rows: number; samples: number; width: number }) => {
    const chain = new Chain(rows);
    const [entering, leaving, medians] = [0, 1, 2].map(() => buffer([rows, samples]));
    const strip = Math.min(samples, lanes);
    const windows = buffer([samples / strip, width, strip]);
    const slide = kernel('slide', [samples / strip, strip], (across, within) => {
      const t = across.mul(strip).add(within);
      loop(rows, (row) => {
        const [value, old] = [entering.at(row, t), leaving.at(row, t)];
        const held = Array.from({ length: width }, (_, place) => windows.at(across, place, within));
        const kept = held
          .slice(1)
          .map((next, place) => select(held[place].less(old), held[place], next));
        held.forEach((_, place) => {
          const [below, above] = [kept[place - 1], kept[place]];
          const raised = below ? select(value.less(below), below, value) : value;
          const sorted = above ? select(above.less(raised), above, raised) : raised;
          windows.set([across, place, within], sorted);
          if (place === width >> 1) medians.set([row, t], sorted);
        });
      });
    });
    chain.kernels.push(slide);
    return { chain, buffers: { entering, leaving, windows, medians } };
  },
);

/**
 * Across the traces, at each of a power of two of times. Near an end, the window stops there and
 * keeps its width.
 */
export function runningMedians(traces: Float32Array[], wanted: number, options?: Threads) {
  const [count, samples] = [traces.length, traces[0].length];
  const reach = Math.min(wanted, (count - 1) >> 1);
  if (reach === 0) return traces;
  const width = 2 * reach + 1;
  const program = sorterFor({ rows: rowsFor(count, 2 * samples), samples, width }, options);
  const medians = rowsOf(zeros([count, samples]));
  program.view('windows').fill(Infinity);
  program.pass(count, {
    load(i, slot) {
      program.row('entering', slot).set(traces[i]);
      if (i < width) program.row('leaving', slot).fill(Infinity);
      else program.row('leaving', slot).set(traces[i - width]);
    },
    take: (i, slot) => medians[i].set(program.row('medians', slot)),
  });
  return traces.map((_, i) => medians[Math.max(width - 1, Math.min(i + reach, count - 1))]);
}
