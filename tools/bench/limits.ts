/** What this machine can do at best, measured with the engine's own kernels. */
import { buffer, build, type Kernel, kernel, sum, vectorBits } from '@siglab/compute';
import type { Options, Row } from './benchmark.ts';

/** The shortest time of a run, of several. */
function fastest(job: Kernel, times: number, threads: number): number {
  const program = build([job], { threads });
  const seconds = Array.from({ length: 9 }, () => {
    const start = performance.now();
    program.run(times);
    return (performance.now() - start) / 1000 / times;
  });
  program.dispose();
  return Math.min(...seconds);
}

function measureLimits(threads: number) {
  // A product whose panel stays in the first cache, and a copy that fits in none.
  const [rows, inner, columns] = [768 * threads, 96, vectorBits() / 8];
  const [a, b, c] = [buffer([rows, inner]), buffer([inner, columns]), buffer([rows, columns])];
  const product = kernel('product', [rows, columns], (i, j) =>
    c.set(
      [i, j],
      sum([inner], (k) => a.at(i, k).mul(b.at(k, j))),
    ),
  );
  const [from, to] = [buffer([1 << 26]), buffer([1 << 26])];
  const swap = kernel('swap', from.shape, (i) => {
    const held = to.at(i);
    to.set([i], from.at(i));
    from.set([i], held);
  });
  return {
    operationsPerSecond: (2 * rows * inner * columns) / fastest(product, 500, threads),
    bytesPerSecond: (16 * from.storage.size) / fastest(swap, 1, threads),
  };
}

/** Gives each row that states its work the larger of its shares of the two limits. */
export function withShares(rows: Row[], { threads }: Options) {
  if (!rows.some((it) => it.operations ?? it.bytes)) return { rows };
  const limits = measureLimits(threads);
  const shareOf = ({ operations = 0, bytes = 0, seconds }: Row) =>
    Math.max(operations / limits.operationsPerSecond, bytes / limits.bytesPerSecond) / seconds;
  return { limits, rows: rows.map((row) => ({ ...row, share: shareOf(row) || null })) };
}
