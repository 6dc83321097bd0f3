import type { Random } from '@siglab/core';
import { fieldOf, mapped } from '../fields.ts';
import type { ElasticModel } from '../propagator/survey.ts';

/** Folded beds that get faster with depth, cut by a normal fault. Lengths are shares of the depth. */
export function faultedModel(rows: number, columns: number, random: Random): ElasticModel {
  const beds = drawBeds(random.stream('beds'));
  const dip = random.uniform(-0.15, 0.15);
  const fold = { height: random.uniform(0.02, 0.05), phase: random.uniform(0, 2 * Math.PI) };
  const fault = {
    x: (random.uniform(0.25, 0.5) * columns) / rows,
    lean: random.uniform(0.3, 0.6),
    throw: random.uniform(0.05, 0.09),
  };
  const bedAt = (row: number, column: number) => {
    const [x, z] = [column / rows, row / rows];
    const dropped = x > fault.x + fault.lean * z ? fault.throw : 0;
    const tilt = dip * (x - columns / rows / 2);
    const depth = z - dropped - tilt - fold.height * Math.sin(5 * x + fold.phase);
    return beds.findLast(({ top }) => top <= depth) ?? beds[0];
  };
  const vp = fieldOf([rows, columns], (row, column) => bedAt(row, column).vp);
  return {
    vp,
    vs: fieldOf([rows, columns], (row, column) => bedAt(row, column).vs),
    // Gardner's relation.
    density: mapped(vp, (speed) => 310 * speed ** 0.25),
  };
}

/** Each bed has its own Vp/Vs, so that neither velocity follows from the other. */
function drawBeds(random: Random) {
  const beds = [];
  for (let top = 0; top < 1; top += random.uniform(0.04, 0.13)) {
    const vp = (2400 + 1700 * top) * random.uniform(0.86, 1.14);
    beds.push({ top, vp, vs: vp / ((2.15 - 0.35 * top) * random.uniform(0.94, 1.06)) });
  }
  return beds;
}
