import { checked, type DataFile, type DataSet, readDataFile } from '../../data-set.ts';
import { fieldOf } from '../fields.ts';
import type { ElasticModel } from '../propagator/survey.ts';

export const marmousiGrid = { rows: 351, columns: 1701, spacingMetres: 10 };

const checksums = {
  vp: '8fff5e662f26fb15d56462e40926f958a5b6e73bb0385eebaf7e36c061df13a6',
  vs: '941b87863f468244a040944862fbacd5e1aed60c070e743b88dbbadf883a53bd',
  ro: '59520b14a6e3415709724e6c9e580812e87fa8b2d6f30964f306ee3067a97e81',
};

/** Little-endian float32, a column after another. */
function gridFile(property: keyof typeof checksums): DataFile<Buffer> {
  return {
    names: [`${property}_351x1701_10m.bin`],
    limitMegabytes: 3,
    decode: (bytes, name) =>
      checked(bytes, name, { checksum: checksums[property], subject: `Marmousi-II's ${property}` }),
  };
}

const files = { vp: gridFile('vp'), vs: gridFile('vs'), density: gridFile('ro') };

export const marmousi: DataSet = {
  name: 'marmousi2',
  description: 'Vp, Vs and density of the Marmousi-II model, on a 10 m grid (7.2 MB)',
  credit:
    'Martin, Wiley and Marfurt (2006); CC BY 4.0, © 2004 Allied Geophysical Laboratory, University of Houston',
  source:
    'https://raw.githubusercontent.com/phbastosa/GISIS_training/52c36ca8c2db58fdeb2fe9315a60cee8f4592b4c/marmousi2/',
  files: Object.values(files),
};

export interface Window {
  firstRow: number;
  firstColumn: number;
  rows: number;
  columns: number;
}

/** Reads and checks the files. The window must lie inside the grid. */
export function readMarmousi({ firstRow, firstColumn, rows, columns }: Window): ElasticModel {
  const read = (file: DataFile<Buffer>) => {
    const bytes = readDataFile(marmousi, file);
    return fieldOf([rows, columns], (row, column) =>
      bytes.readFloatLE(4 * ((firstColumn + column) * marmousiGrid.rows + firstRow + row)),
    );
  };
  return { vp: read(files.vp), vs: read(files.vs), density: read(files.density) };
}
