import { type NdArray, sizeOf } from '@siglab/core';
import type { RadioBatch } from '@siglab/datasets';
import { bitErrorRate, decide, matchedFilter } from '@siglab/dsp';
import { inOrderOf, siSnrDb } from '@siglab/losses';
import { scoredFrame } from './config.ts';

export interface SourceScore {
  siSnrDb: number;
  ber: number;
  /** What the receiver decided on: [symbols, 2]. */
  points: Float32Array;
}

/** Scores each source of one frame. The truth settles the estimates' order, and nothing else. */
export function scoreFrame(
  { sources, symbols, links }: RadioBatch,
  frame: number,
  estimates: Float32Array[],
): SourceScore[] {
  const targets = [0, 1].map((source) =>
    sources.values.subarray(...row(sources, 2 * frame + source, 2)),
  );
  return inOrderOf(targets, estimates).map((estimate, source) => {
    const link = links[frame][source];
    const sent = symbols.values.subarray(...row(symbols, 2 * frame + source, 2));
    const points = inner(matchedFilter(estimate, link));
    const decided = decide(points, link.modulation);
    return {
      siSnrDb: siSnrDb(inner(estimate), inner(targets[source])),
      ber: bitErrorRate(decided, sent.subarray(...innerPart(sent)), link.modulation),
      points,
    };
  });
}

/** Where one row lies, when the first `axes` axes count the rows. */
export function row({ shape }: NdArray, index: number, axes = 1): [number, number] {
  const size = sizeOf(shape.slice(axes));
  return [index * size, (index + 1) * size];
}

/** Where the margins end, in any sequence that spans a frame. */
function innerPart({ length }: ArrayLike<number>): [number, number] {
  const margin = (length * scoredFrame.marginSymbols) / scoredFrame.symbols;
  return [margin, length - margin];
}

function inner(values: Float32Array): Float32Array {
  return values.subarray(...innerPart(values));
}
