/**
 * A frame's few symbols measure a response's 42 numbers too noisily to use as they are. So the
 * response is the plain pulse, plus those echoes and single taps that stand clear of the noise: a
 * matching pursuit. A clean channel then costs nothing, and a long capture earns all the detail
 * that it shows.
 */
import { getOrMake } from '@siglab/core';
import {
  plainResponse,
  type Response,
  tableDensity,
  tapCount,
  tapsOf,
  withTaps,
} from './response.ts';

/** The nats that a shape must gain to be kept. */
const shapeCost = 6;
const mostShapes = 40;

/**
 * The response, and the changes of time (in symbols), phase and level that it leaves to the tracks.
 */
export function denoised(measured: NonNullable<Response['measured']>, formerRollOff: number) {
  const { precision } = measured;
  const taps = measured.taps.slice();
  const { level, phase, delay } = shapesFor(formerRollOff).tracked;
  const plain = tapsOf(plainResponse(formerRollOff));
  const [excess, turn, late] = [level, phase, delay].map((shape) => {
    const amount = (dot(taps, shape) - dot(plain, shape)) / dot(shape, shape);
    addScaled(taps, shape, -amount);
    return amount;
  });

  const { rollOff, rest } = likeliestRollOff(taps, precision, formerRollOff);
  const { shapes } = shapesFor(rollOff);
  const kept = new Float64Array(taps.length);
  const used = new Set<Float64Array>();
  for (let round = 0; round < mostShapes; round++) {
    const amounts = shapes.map((shape) => dot(rest, shape));
    const gains = amounts.map(
      (it, at) => precision * it * it - (used.has(shapes[at]) ? 0.1 : shapeCost),
    );
    const best = gains.indexOf(Math.max(...gains));
    if (!(gains[best] > 0)) break;
    used.add(shapes[best]);
    addScaled(kept, shapes[best], amounts[best]);
    addScaled(rest, shapes[best], -amounts[best]);
  }
  const response: Response = {
    ...(used.size > 0 ? withTaps(plainResponse(rollOff), kept) : plainResponse(rollOff)),
    measured: { taps, precision },
    complexity: shapeCost * used.size,
  };
  return { response, level: excess, phase: turn, delay: late };
}

function likeliestRollOff(taps: Float64Array, precision: number, former: number) {
  const trial = (rollOff: number) => {
    const plain = plainResponse(rollOff);
    const rest = tapsOf(plain).map((tap, at) => taps[at] - tap);
    return { rollOff: plain.rollOff, rest, cost: precision * dot(rest, rest) };
  };
  const first = trial(former);
  let best = first;
  for (const step of [0.04, -0.04, 0.01, -0.01]) {
    for (let next; (next = trial(best.rollOff + step)).cost < best.cost;) best = next;
  }
  return best.cost < first.cost - shapeCost / 2 ? best : first;
}

const dictionaries = new Map<number, ReturnType<typeof dictionary>>();

const shapesFor = (rollOff: number) => getOrMake(dictionaries, rollOff, () => dictionary(rollOff));

/** The changes that the tracks make, and unit shapes at right angles to those. */
function dictionary(rollOff: number) {
  const pulse = (delay: number) => tapsOf(plainResponse(rollOff), delay);
  const timesJ = (taps: Float64Array) => taps.map((_, at) => (at & 1 ? taps[at - 1] : 0));
  const early = pulse(-1 / tableDensity);
  const tracked = {
    level: pulse(0),
    phase: timesJ(pulse(0)),
    delay: pulse(1 / tableDensity).map((tap, at) => ((tap - early[at]) * tableDensity) / 2),
  };
  const echoes = Array.from({ length: 25 }, (_, at) => at / 4 - 3).filter((delay) => delay !== 0);
  const singles = Array.from({ length: tapCount }, (_, tap) =>
    new Float64Array(2 * tapCount).fill(1, 2 * tap, 2 * tap + 1),
  );
  const shapes = [...echoes.map(pulse), ...singles]
    .flatMap((shape) => [timesJ(shape), shape])
    .map((shape) => {
      for (const it of Object.values(tracked)) addScaled(shape, it, -dot(shape, it) / dot(it, it));
      const length = Math.sqrt(dot(shape, shape));
      return shape.map((tap) => tap / length);
    });
  return { tracked, shapes };
}

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += a[at] * b[at];
  return total;
}

function addScaled(to: Float64Array, values: Float64Array, scale: number): void {
  for (let at = 0; at < to.length; at++) to[at] += scale * values[at];
}
