import type { Random } from '@siglab/core';
import type { Axis, Position } from './axis.ts';
export function propose(
  axes: Axis[],
  _ranked: Position[],
  _pending: Position[],
  random: Random,
): Position[] {
  return [axes.map(() => random.uniform())];
}
