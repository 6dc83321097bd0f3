/** The resampler's filter, and the kernels that apply it at any time between samples. */
import { buffer, type Expr, floor, sum } from '@siglab/compute';
import { Chain, roundedUp } from '../kernels/chain.ts';
import { programsOf } from '../kernels/programs.ts';
import { powerOfTwoFrom } from './fft.ts';
import { windowedSinc, withUnitSum } from './fir.ts';
import { remembered } from './remembered.ts';

interface Design {
  /** Input samples for each output. */
  readonly step: number;
  readonly passband: number;
  /** Numbers in a sample. */
  readonly parts: number;
}

interface Shape {
  readonly parts: number;
  /** Room for the filter at evenly spaced delays from 0 to 1 sample. */
  readonly delays: number;
  /** Other delays are interpolated, or else rounded. */
  readonly interpolates: boolean;
  /** These count numbers, and not samples. */
  readonly taps: number;
  readonly inputs: number;
  /** Samples in a run. */
  readonly outputs: number;
}

/** A receiver's stream is summed in float64, and audio in float32. */
const arithmeticOf = (parts: number) =>
  parts === 2
    ? ({ type: 'float64', lanes: 8 } as const)
    : ({ type: 'float32', lanes: 16 } as const);

const filtererFor = programsOf('resampling', (shape: Shape) => {
  const { parts, delays, interpolates, taps, inputs, outputs } = shape;
  const { type, lanes } = arithmeticOf(parts);
  const chain = new Chain(1, type);
  const [weights, input] = [buffer([delays, taps], type), buffer([inputs], type)];
  const clock = buffer([4], 'float64');
  const [firsts, rows] = [buffer([outputs], 'int32'), buffer([outputs], 'int32')];
  const [shares, sums] = [chain.temporary([outputs]), chain.temporary([outputs, lanes])];
  const output = buffer([outputs, parts]);
  const counts = chain.table(outputs, (i) => i, 'float64');

  chain.each('place', [outputs], (row, i) => {
    const [produced, step, start, phases] = [0, 1, 2, 3].map((at) => clock.at(at));
    const time = produced.add(counts.at(i)).mul(step);
    const phase = time.sub(floor(time)).mul(phases);
    const below = floor(interpolates ? phase : phase.add(0.5));
    firsts.set([i], floor(time).sub(start).mul(parts).as('int32'));
    rows.set([i], below.as('int32'));
    shares.set([row, i], phase.sub(below).as(type));
  });
  chain.each('filter', [outputs, lanes], (row, i, lane) => {
    const first = firsts.at(i).clamp(inputs - taps + 1);
    const below = rows.at(i).clamp(interpolates ? delays - 1 : delays);
    const through = (phase: Expr) =>
      sum([taps / lanes], (n) => {
        const tap = n.mul(lanes).add(lane);
        return weights.at(phase, tap).mul(input.at(first.add(tap)));
      });
    const early = through(below);
    const rise = interpolates ? through(below.add(1)).sub(early).mul(shares.at(row, i)) : 0;
    sums.set([row, i, lane], early.add(rise));
  });
  chain.each('join the lanes', [outputs], (row, i) => {
    for (let part = 0; part < parts; part++) {
      const own = Array.from({ length: lanes / parts }, (_, n) =>
        sums.at(row, i, n * parts + part),
      );
      output.set([i, part], own.reduce((a, b) => a.add(b)).as('float32'));
    }
  });
  return { chain, buffers: { weights, input, clock, output } };
});

export type Filter = ReturnType<typeof design>;

/** The channels of a recording share one. */
export const filterFor = remembered(design);

function design({ step, passband, parts }: Design) {
  const cutoff = 0.5 / Math.max(step, 1);
  const { reach, at } = windowedSinc({ cutoff, transition: 2 * cutoff * (1 - passband) });
  const interpolates = parts === 1 && !Number.isInteger(step);
  const phases = Number.isInteger(step) ? 1 : Math.ceil((interpolates ? 256 : 2048) * cutoff);
  const taps = roundedUp(2 * reach * parts, arithmeticOf(parts).lanes);
  const weights = new Float64Array((phases + 1) * taps);
  for (let phase = 0; phase <= phases; phase++) {
    const delayed = new Float64Array(2 * reach).map((_, n) => at(n + 1 - reach - phase / phases));
    withUnitSum(delayed).forEach((tap, n) =>
      weights.fill(tap, phase * taps + n * parts, phase * taps + (n + 1) * parts),
    );
  }
  const outputs = powerOfTwoFrom(Math.max(Math.min(16384 / step, 1024), 16));
  const used = Math.ceil(outputs * step) * parts + taps;
  const inputs = powerOfTwoFrom(used);
  const shape = { parts, delays: powerOfTwoFrom(phases) + 1, interpolates, taps, inputs, outputs };

  /** `count` outputs from number `produced` on. `held` is the input from sample `heldFrom` on. */
  function apply(held: Float32Array, heldFrom: number, produced: number, count: number) {
    const result = new Float32Array(count * parts);
    if (count === 0) return result;
    const program = filtererFor(shape, { threads: 1 });
    program.view('weights').set(weights);
    for (let done = 0; done < count; done += outputs) {
      const start = Math.floor((produced + done) * step);
      const first = (start + 1 - reach - heldFrom) * parts;
      const samples = held.subarray(first, first + used);
      program.view('input').fill(0, samples.length, used).set(samples);
      program.view('clock').set([produced + done, step, start, phases]);
      program.run();
      result.set(program.view('output').subarray(0, (count - done) * parts), done * parts);
    }
    return result;
  }
  return { reach, parts, apply };
}
