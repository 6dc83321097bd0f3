/** Models in and out. An NPY is rows × columns. SEG-Y and raw files hold a column after another. */
import { existsSync } from 'node:fs';
import { BadInputError, toFigures } from '@siglab/core';
import { type ElasticModel, type Field, fieldOf, rangeOf, transposed } from '@siglab/datasets';
import {
  encodeNpy,
  encodeSegy,
  formatOf,
  readNpy,
  readRawFloat32,
  readSegy,
} from '@siglab/formats';
import type { SurveyFile } from './survey-file.ts';

type ModelSection = SurveyFile['model'];
type Property = keyof ElasticModel;

export const properties = ['vp', 'vs', 'density'] as const;
const mostCells = 50_000_000;

/** No earth or sample has its highest value outside these. */
const plausible = {
  vp: { unit: 'm/s', mistaken: 'km/s' },
  vs: { unit: 'm/s', mistaken: 'km/s' },
  density: { unit: 'kg/m³', mistaken: 'g/cm³' },
  lowest: 25,
  highest: 25_000,
};

export function modelOf({ path, model }: SurveyFile): ElasticModel {
  const files = properties.flatMap((name) => {
    const given = model[name];
    if ((given === undefined) === (model.layers === undefined)) {
      throw new BadInputError(
        `${path} ${given === undefined ? 'gives no' : 'has both layers and'} model.${name}. ` +
          'Give either vp, vs and density, or layers.',
      );
    }
    return typeof given === 'string' ? { name, file: given, field: readGrid(given, model) } : [];
  });
  const shape = files[0]?.field.shape ?? statedShape(model, `The model of ${path}`);
  for (const { file, field } of files) {
    checkShape(file, field, [model.rows ?? shape[0], model.columns ?? shape[1]]);
  }

  const read = (name: Property) => {
    const { file = path, field } = files.find((it) => it.name === name) ?? {};
    return inOurUnits(field ?? described(name, model, shape), name, file);
  };
  return { vp: read('vp'), vs: read('vs'), density: read('density') };
}

function readGrid(file: string, model: ModelSection): Field {
  if (!existsSync(file)) {
    throw new BadInputError(
      `There is no file ${file}. Paths start from the survey's folder, and a uniform value is a plain number, with no unit.`,
    );
  }
  const format = formatOf(file);
  const isByColumn = (model.fastest ?? (format === 'npy' ? 'x' : 'z')) === 'z';
  const rawShape = () => statedShape(model, `${file}, read as raw float32,`);
  const grid =
    format === 'npy'
      ? readNpy(file)
      : format === 'segy'
        ? readSegy(file).traces
        : readRawFloat32(file, isByColumn ? rawShape().toReversed() : rawShape());
  if (grid.shape.length !== 2) {
    throw new BadInputError(`${file} is [${grid.shape.join(', ')}]. Give a grid of two axes.`);
  }
  return isByColumn ? transposed(grid) : grid;
}

function statedShape({ rows, columns }: ModelSection, what: string): number[] {
  if (rows === undefined || columns === undefined) {
    throw new BadInputError(`${what} needs a size. Give model.rows (depths) and model.columns.`);
  }
  if (rows * columns <= mostCells) return [rows, columns];
  throw new BadInputError(
    `${what} has ${rows} × ${columns} cells (limit ${mostCells}). Use a coarser or smaller grid.`,
  );
}

function checkShape(file: string, { shape }: Field, [rows, columns]: number[]): void {
  if (shape[0] === rows && shape[1] === columns) return;
  const remedy =
    shape[0] === columns && shape[1] === rows
      ? 'If its axes are the other way round, set model.fastest to z or x.'
      : 'Give vp, vs and density on one grid.';
  throw new BadInputError(
    `${file} has ${shape[0]} rows and ${shape[1]} columns, but the model has ${rows} and ${columns}. ${remedy}`,
  );
}

/** A uniform value, or layers, of which a later one covers an earlier one. */
function described(name: Property, model: ModelSection, shape: readonly number[]): Field {
  const { layers, spacing } = model;
  if (!layers) return fieldOf(shape, () => Number(model[name]));
  const slopes = layers.map(({ dip }) => Math.tan((dip * Math.PI) / 180));
  return fieldOf(shape, (row, column) => {
    const layer = layers.findLast(({ top }, at) => top <= spacing * (row - column * slopes[at]));
    return (layer ?? layers[0])[name];
  });
}

function inOurUnits(field: Field, name: Property, file: string): Field {
  const { highest } = rangeOf(field);
  const { unit, mistaken } = plausible[name];
  const found = `${file}: the highest ${name} is ${toFigures(highest, 4)}`;
  if (highest > 0 && highest < plausible.lowest) {
    throw new BadInputError(
      `${found}, which looks like ${mistaken}. Multiply it by 1000, for ${unit}.`,
    );
  }
  if (highest <= plausible.highest) return field;
  throw new BadInputError(
    `${found}, and the limit is ${plausible.highest} ${unit}. Check the unit, and that a raw file is little-endian float32.`,
  );
}

/** SEG-Y states a depth step as it does a time step, with millimetres for microseconds. */
export function encodeGrid(
  file: string,
  name: Property,
  grid: Field,
  spacingMetres: number,
): Uint8Array {
  if (file.endsWith('.npy')) return encodeNpy(grid);
  const ensemble = Array.from({ length: grid.shape[1] }, (_, column) => column + 1);
  const millimetres = Math.max(Math.round(1000 * spacingMetres), 1);
  return encodeSegy({
    traces: transposed(grid),
    // The field holds no more than 32 m. Above that it is usual to state whole metres.
    intervalSeconds: 1e-6 * (millimetres > 32_767 ? Math.round(spacingMetres) : millimetres),
    fields: { ensemble, ensembleX: ensemble.map((column) => (column - 1) * spacingMetres) },
    text: [
      `siglab ${name}: ${name === 'density' ? 'kg/m3' : 'm/s'} against depth, on a grid of ${spacingMetres} m`,
    ],
  });
}
