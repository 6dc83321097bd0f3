/** The kernels of the f-k filter: onto the grid, along the well, through each fan, and back. */
import { buffer, type Expr, kernel, sum } from '@siglab/compute';
import { Chain, complexIn, lanes, roundedUp, type Rows } from '../kernels/chain.ts';
import { Complex, phaseOf, phasor } from '../kernels/complex.ts';
import { inverseTransform, transform } from '../kernels/fourier.ts';
import { programsOf } from '../kernels/programs.ts';
import { type Bins, copyBins, runOf, zeroBins } from '../spectra/bins.ts';
import { powerOfTwoFrom } from '../spectra/fft.ts';
import type { Spectra } from './spectra.ts';
import type { Shift } from './transforms.ts';

/** A mix of two flattened traces, and the time at which it arrives. */
export interface GridNode {
  /** A trace's place, or past those, the mean of the first few and then that of the last few. */
  readonly sources: readonly [number, number];
  readonly shares: readonly [number, number];
  readonly time: number;
}

export interface Grid {
  /** For each trace, what takes its gain and its arrival time away. */
  readonly flattening: readonly Shift[];
  /** How many traces make each end's mean. */
  readonly edgeTraces: number;
  readonly nodes: readonly GridNode[];
  /** For each trace. */
  readonly nearest: readonly number[];
}

/** It passes slopes from `least` / `width` to `most` · `width`, and none past the square of that. */
export interface Fan {
  /** In samples a node. */
  readonly least: number;
  readonly most: number;
  readonly width: number;
}

/** A run takes up to this many strips of frequencies, each one vector wide. */
const mostStrips = 32;

function describe({ traces, nodes, strips }: Record<'traces' | 'nodes' | 'strips', number>) {
  const chain = new Chain(strips);
  const spectra = buffer([traces, 2, strips * lanes]);
  const [bins, logBins] = [chain.buffer([lanes], 'int32'), chain.buffer([lanes])];
  const [gains, phases, nearest] = [
    buffer([traces]),
    buffer([traces], 'int32'),
    buffer([traces], 'int32'),
  ];
  const [sources, shares] = [buffer([nodes, 2], 'int32'), buffer([nodes, 2])];
  const [nodePhases, edges, fan] = [buffer([nodes], 'int32'), buffer([2, traces]), buffer([3])];

  /** [strips, count, lanes] of complex values. */
  const plane = (count: number) => {
    const { at, set } = complexIn(chain.temporary([2, count * lanes]));
    return {
      at: (strip: Expr, i: Expr, lane: Expr) => at(strip, i.mul(lanes).add(lane)),
      fill(name: string, first: number, length: number, valueAt: Rows<Complex>) {
        chain.each(name, [length, lanes], (strip, i, lane) =>
          set(strip, i.add(first).mul(lanes).add(lane), valueAt(strip, i, lane)),
        );
      },
    };
  };
  const [flat, gridded, passed] = [plane(traces + 2), plane(nodes), plane(nodes)];
  flat.fill('flatten', 0, traces, (strip, i, lane) =>
    complexIn(spectra)
      .at(i, strip.mul(lanes).add(lane))
      .mul(phasor(bins.at(strip, lane).mul(phases.at(i))))
      .scale(gains.at(i)),
  );
  flat.fill('average the ends', traces, 2, (strip, end, lane) => {
    const meanOf = (part: 're' | 'im') =>
      sum([traces], (i) => flat.at(strip, i, lane)[part].mul(edges.at(end, i)));
    return new Complex(meanOf('re'), meanOf('im'));
  });
  gridded.fill('lay on the grid', 0, nodes, (strip, node, lane) => {
    const [first, second] = [0, 1].map((j) =>
      flat.at(strip, sources.at(node, j).clamp(traces + 2), lane).scale(shares.at(node, j)),
    );
    return first.add(second).mul(phasor(bins.at(strip, lane).mul(nodePhases.at(node))));
  });

  const wavenumbers = transform(chain, nodes, gridded.at, lanes);
  const logWavenumbers = chain.table(nodes, (k) => logOf(Math.min(k, nodes - k) / nodes));
  passed.fill('pass the fans', 0, nodes, (strip, k, lane) => {
    const [low, high, sharpness] = [0, 1, 2].map((i) => fan.at(i));
    const logSlope = logWavenumbers.at(k).sub(logBins.at(strip, lane));
    const outside = low.sub(logSlope).max(logSlope.sub(high)).mul(sharpness).max(0).min(1);
    const { re: cosine } = phasor(outside.mul(phaseOf(1 / 4)).as('int32'));
    return wavenumbers(strip, k, lane).scale(cosine.mul(cosine));
  });

  // Up-going waves are in the first half of the wavenumbers.
  const [up, down] = [0, nodes / 2]
    .map((first) => {
      const side = chain.table(nodes, (k) => Number(k > first && k < first + nodes / 2) / nodes);
      const own: Rows<Complex> = (strip, k, lane) => passed.at(strip, k, lane).scale(side.at(k));
      return inverseTransform(chain, nodes, own, lanes);
    })
    .map((field) => {
      const atTraces = plane(traces);
      atTraces.fill('pick', 0, traces, (strip, i, lane) =>
        field(strip, nearest.at(i).clamp(nodes), lane),
      );
      return atTraces;
    })
    .map(({ at }) => {
      const rows = buffer(spectra.shape);
      chain.kernels.push(
        kernel('join the strips', [traces, strips, lanes], (i, strip, lane) =>
          complexIn(rows).set(i, strip.mul(lanes).add(lane), at(strip, i, lane)),
        ),
      );
      return rows;
    });
  const settings = { gains, phases, nearest, sources, shares, nodePhases, edges, fan };
  return { chain, buffers: { spectra, bins, logBins, up, down, ...settings } };
}

const logOf = (value: number) => Math.log(Math.max(value, 1e-30));

const filterFor = programsOf('f-k fans', describe);

/** Both fields at each trace's nearest node. The spectra's own rows become the down-going ones. */
export function throughFans(spectra: Spectra, grid: Grid, { least, most, width }: Fan) {
  const { rows, length } = spectra;
  const allStrips = spectra.power.length / lanes;
  const strips = roundedUp(allStrips / Math.ceil(allStrips / mostStrips), 4);
  const binsInRun = strips * lanes;
  const shape = {
    traces: roundedUp(rows.length),
    nodes: powerOfTwoFrom(grid.nodes.length),
    strips,
  };
  const program = filterFor(shape, spectra);
  const write = (name: Parameters<typeof program.view>[0], values: readonly number[]) =>
    program.view(name).fill(0).set(values);
  const isEdge = (i: number) => Number(i >= 0 && i < grid.edgeTraces) / grid.edgeTraces;
  write(
    'gains',
    grid.flattening.map(({ gain }) => gain),
  );
  write(
    'phases',
    grid.flattening.map(({ delay }) => phaseOf(-delay / length)),
  );
  write(
    'edges',
    rows.map((_, i) => isEdge(i)),
  );
  program.view('edges').set(
    rows.map((_, i) => isEdge(rows.length - 1 - i)),
    shape.traces,
  );
  write(
    'sources',
    grid.nodes.flatMap(({ sources }) =>
      sources.map((i) => (i < rows.length ? i : i - rows.length + shape.traces)),
    ),
  );
  write(
    'shares',
    grid.nodes.flatMap(({ shares }) => shares),
  );
  write(
    'nodePhases',
    grid.nodes.map(({ time }) => phaseOf(-time / length)),
  );
  write('nearest', grid.nearest);
  write('fan', [logOf(least / width), logOf(most * width), 1 / Math.max(Math.log(width), 1e-9)]);

  const fields = { up: zeroBins(rows.length, spectra.power.length), down: rows };
  for (let first = 0; first < spectra.power.length; first += binsInRun) {
    const bins = Array.from({ length: binsInRun }, (_, k) => first + k);
    write('bins', bins);
    write(
      'logBins',
      bins.map((bin) => logOf(bin / length)),
    );
    const ofRun = (row: Bins) => runOf(row, first, first + binsInRun);
    rows.forEach((row, i) => copyBins(ofRun(row), program.bins('spectra', i)));
    program.run();
    for (const wave of ['up', 'down'] as const) {
      fields[wave].forEach((row, i) => copyBins(program.bins(wave, i), ofRun(row)));
    }
  }
  return fields;
}
