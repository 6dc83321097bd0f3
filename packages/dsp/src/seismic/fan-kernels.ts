/** The kernels of the f-k filter. A row of their chain is a strip of bins, one vector wide. */
import { buffer, type Expr, kernel, sum } from '@siglab/compute';
import { Chain, complexIn, lanes, type Rows } from '../kernels/chain.ts';
import { Complex, phaseOf, phasor } from '../kernels/complex.ts';
import { inverseTransform, transform } from '../kernels/fourier.ts';
import { programsOf } from '../kernels/programs.ts';

type Shape = Record<'traces' | 'nodes' | 'strips', number>;

export const logOf = (value: number) => Math.log(Math.max(value, 1e-30));

/** [strips, count, lanes] of complex values. */
function planeIn(chain: Chain, count: number) {
  const { at, set } = complexIn(chain.temporary([2, count * lanes]));
  return {
    at: (strip: Expr, i: Expr, lane: Expr) => at(strip, i.mul(lanes).add(lane)),
    fill(name: string, valueAt: Rows<Complex>, first = 0, length = count) {
      chain.each(name, [length, lanes], (strip, i, lane) =>
        set(strip, i.add(first).mul(lanes).add(lane), valueAt(strip, i, lane)),
      );
    },
  };
}

/** Flattens the traces, mixes them for each node, and delays each mix to its node's time. */
function ontoGrid(chain: Chain, { traces, nodes, strips }: Shape) {
  const at = {
    spectra: buffer([traces, 2, strips * lanes]),
    bins: chain.buffer([lanes], 'int32'),
    gains: buffer([traces]),
    phases: buffer([traces], 'int32'),
    edges: buffer([traces, 2]),
    sources: buffer([nodes, 2], 'int32'),
    shares: buffer([nodes, 2]),
    nodePhases: buffer([nodes], 'int32'),
  };
  const [flat, grid] = [planeIn(chain, 2 + traces), planeIn(chain, nodes)];
  const turn = (strip: Expr, lane: Expr, phase: Expr) => phasor(at.bins.at(strip, lane).mul(phase));
  const flattened: Rows<Complex> = (strip, i, lane) => {
    const value = complexIn(at.spectra).at(i, strip.mul(lanes).add(lane));
    return value.mul(turn(strip, lane, at.phases.at(i))).scale(at.gains.at(i));
  };
  const averaged: Rows<Complex> = (strip, end, lane) => {
    const meanOf = (part: 're' | 'im') =>
      sum([traces], (i) => flat.at(strip, i.add(2), lane)[part].mul(at.edges.at(i, end)));
    return new Complex(meanOf('re'), meanOf('im'));
  };
  flat.fill('flatten', flattened, 2, traces);
  flat.fill('average the ends', averaged, 0, 2);
  grid.fill('lay on the grid', (strip, node, lane) => {
    const [first, second] = [0, 1].map((j) => {
      const source = at.sources
        .at(node, j)
        .add(2)
        .clamp(2 + traces);
      return flat.at(strip, source, lane).scale(at.shares.at(node, j));
    });
    return first.add(second).mul(turn(strip, lane, at.nodePhases.at(node)));
  });
  return { grid: grid.at, buffers: at };
}

/** A slope is a wavenumber over a frequency, so in logarithms the fan's edges are straight. */
function throughFan(chain: Chain, nodes: number, grid: Rows<Complex>) {
  const [logBins, fan] = [chain.buffer([lanes]), buffer([3])];
  const logWavenumbers = chain.table(nodes, (k) => logOf(Math.min(k, nodes - k) / nodes));
  const [wavenumbers, passed] = [transform(chain, nodes, grid, lanes), planeIn(chain, nodes)];
  passed.fill('pass the fan', (strip, k, lane) => {
    const [low, high, sharpness] = [0, 1, 2].map((i) => fan.at(i));
    const logSlope = logWavenumbers.at(k).sub(logBins.at(strip, lane));
    const outside = low.sub(logSlope).max(logSlope.sub(high)).mul(sharpness).max(0).min(1);
    const { re: cosine } = phasor(outside.mul(phaseOf(1 / 4)).as('int32'));
    return wavenumbers(strip, k, lane).scale(cosine.mul(cosine));
  });
  return { passed: passed.at, buffers: { logBins, fan } };
}

export const fanKernelsFor = programsOf('f-k fans', (shape: Shape) => {
  const { traces, nodes, strips } = shape;
  const chain = new Chain(strips);
  const { grid, buffers: ofGrid } = ontoGrid(chain, shape);
  const { passed, buffers: ofFan } = throughFan(chain, nodes, grid);
  const nearest = buffer([traces], 'int32');

  // Up-going waves are in the first half of the wavenumbers.
  const fields = [0, nodes / 2].map((first) => {
    const side = chain.table(nodes, (k) => Number(k > first && k < first + nodes / 2) / nodes);
    const own: Rows<Complex> = (strip, k, lane) => passed(strip, k, lane).scale(side.at(k));
    const [field, picked] = [inverseTransform(chain, nodes, own, lanes), planeIn(chain, traces)];
    picked.fill('pick', (strip, i, lane) => field(strip, nearest.at(i).clamp(nodes), lane));
    return picked.at;
  });
  const [up, down] = fields.map((field) => {
    const rows = buffer(ofGrid.spectra.shape);
    const join = kernel('join the strips', [traces, strips, lanes], (i, strip, lane) =>
      complexIn(rows).set(i, strip.mul(lanes).add(lane), field(strip, i, lane)),
    );
    chain.kernels.push(join);
    return rows;
  });
  return { chain, buffers: { ...ofGrid, ...ofFan, nearest, up, down } };
});
