import { join } from 'node:path';
import { elasticPropagator, marmousiGrid, readMarmousi, ricker } from '@siglab/datasets';
import { findGpu } from '@siglab/nn';
import { z } from 'zod';
import { type Benchmark, median } from '../benchmark.ts';
import { measure, pythonWith } from '../processes.ts';

const [shots, steps, boundaryCells] = [32, 4000, 20];
const [frequencyHz, stepSeconds] = [8, 0.001];
/** Each half of a step reads all five fields, and between them they write each once. */
const bytesForEachCell = 4 * (5 + 5 + 5);

/**
 * A time step of many shots on all of Marmousi-II, beside a plain copy that moves as many bytes.
 * The shots are far too large for the GPU's cache, and only the bytes that must move are counted.
 */
export const stencil: Benchmark = async () => {
  const { rows, columns, spacingMetres } = marmousiGrid;
  const bytes =
    shots * (rows + 2 * boundaryCells) * (columns + 2 * boundaryCells) * bytesForEachCell;
  const model = readMarmousi({ firstRow: 0, firstColumn: 0, rows, columns });
  const alongTheTop = (count: number) =>
    Array.from({ length: count }, (_, i) => ({
      xMetres: ((i + 0.5) / count) * (columns - 1) * spacingMetres,
      zMetres: 2 * spacingMetres,
    }));
  const propagator = elasticPropagator(
    {
      ...marmousiGrid,
      steps,
      stepSeconds,
      frequencyHz,
      boundaryCells,
      highestVp: model.vp.values.reduce((a, b) => Math.max(a, b)),
      sourceKind: 'explosion',
      components: ['pressure'],
      shots: alongTheTop(shots).map((source) => ({ sources: [source], receivers: alongTheTop(8) })),
    },
    { backend: 'cuda' },
  );
  const wavelet = ricker(frequencyHz, stepSeconds, steps);
  const rounds = Array.from({ length: 3 }, () => {
    const start = performance.now();
    propagator.record(model, wavelet);
    return (performance.now() - start) / 1000 / steps;
  });
  propagator.dispose();

  const seconds = median(rounds);
  const python = pythonWith('torch');
  const script = join(import.meta.dirname, 'peer.py');
  const peerSeconds = python ? measure(z.number(), [python, script, String(bytes)], {}) : null;
  return [
    {
      name: 'stencil/marmousi',
      seconds,
      peer: python ? `a copy on the ${findGpu()}` : null,
      peerSeconds,
      ratio: peerSeconds && peerSeconds / seconds,
      gigabytesPerSecond: bytes / seconds / 1e9,
    },
  ];
};
