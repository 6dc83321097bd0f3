import { BadInputError } from '@siglab/core';
import type { DataSet } from './data-set.ts';
import { mnist } from './digits/mnist.ts';
import { offAir } from './radio/off-air.ts';
import { marmousi } from './seismic/earth/marmousi.ts';
import { deepShipDemon } from './ships/deepship-demon.ts';
import { deepShip } from './ships/deepship.ts';

export const dataSets: readonly DataSet[] = [mnist, offAir, deepShip, deepShipDemon, marmousi];

export function dataSetNamed(name: string): DataSet {
  const found = dataSets.find((dataSet) => dataSet.name === name.toLowerCase());
  if (found) return found;
  const names = dataSets.map((dataSet) => dataSet.name).join(', ');
  throw new BadInputError(`There is no data set "${name}". Choose from: ${names}.`);
}
