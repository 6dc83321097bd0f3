/** A DEMON spectrum for each recording of DeepShip, with shaft rates and blade counts. */
import { sha256 } from '@siglab/core';
import { encodeNpy } from '@siglab/formats';
import { z } from 'zod';
import { checked, type DataFile, type DataSet, readDataFile } from '../data-set.ts';

export interface LabelledSpectrum {
  readonly label: string;
  /**
   * The square root of Welch's estimate for the envelope, over Hann frames of 10 s, from 0 Hz in
   * steps of 0.1 Hz. It is zero below 0.5 Hz.
   */
  readonly amplitudes: Float32Array;
  /** Each is absent where the data set's authors could not tell. */
  readonly shaftHz?: number;
  readonly blades?: number;
}

const bins = 499;
const classes = [
  { label: 'Cargo', last: 111, absent: [21, 23] },
  { label: 'Passengership', last: 193, absent: [137, 138] },
  { label: 'Tanker', last: 240, absent: [] },
  { label: 'Tug', last: 70, absent: [57] },
];
const recordings = classes.flatMap(({ label, last, absent }, kind) =>
  Array.from({ length: last }, (_, at) => ({
    id: `${kind}_${at + 1}`,
    label,
    number: at + 1,
  })).filter(({ number }) => !absent.some((it) => it === number)),
);
const piecesEnding = (ending: string) => recordings.map(({ id }) => `${id}/${id}${ending}`);

const checksums = {
  spectra: 'bf3eefbc26bc983fa3ce4f5d29899b086268a5339c462d062be98c51b3362298',
  labels: '91489e0df3e5da84569985543ad66014a2550c6f673ef85ac332fc23669de905',
};

const pinOf = (part: keyof typeof checksums) => ({
  checksum: checksums[part],
  subject: `DeepShip's DEMON ${part}`,
});

/** An NPY file ends with its values. */
const lastFloats = (bytes: Buffer, count: number) =>
  Float32Array.from({ length: count }, (_, at) =>
    bytes.readFloatLE(bytes.length - 4 * (count - at)),
  );

const spectraFile: DataFile<Float32Array> = {
  names: ['spectra.npy'],
  limitMegabytes: 2,
  decode: (bytes, name) =>
    lastFloats(checked(bytes, name, pinOf('spectra')), recordings.length * bins),
  pieces: {
    names: piecesEnding('_trad.npy'),
    join(pieces) {
      const values = new Float32Array(pieces.length * bins);
      pieces.forEach((piece, at) => values.set(lastFloats(piece, bins), at * bins));
      return encodeNpy({ shape: [pieces.length, bins], values });
    },
  },
};

const annotation = z.object({
  is_clear: z.boolean(),
  fs: z.number().nullish(),
  Z: z.number().nullish(),
});

const labelsFile: DataFile<string[][]> = {
  names: ['labels.csv'],
  limitMegabytes: 1,
  decode: (bytes, name) =>
    checked(bytes, name, pinOf('labels'))
      .toString()
      .split(/\r?\n/)
      .slice(1, -1)
      .map((line) => line.split(',')),
  pieces: {
    names: piecesEnding('.json'),
    join(pieces) {
      const rows = recordings.map(({ id, label, number }, at) => {
        const { is_clear: isClear, fs, Z } = annotation.parse(JSON.parse(pieces[at].toString()));
        return [id, label, number, (isClear && fs) || '', (isClear && Z) || ''];
      });
      const header = ['id', 'class', 'recording', 'shaft_hz', 'blades'];
      return Buffer.from([header, ...rows].map((row) => `${row.join()}\n`).join(''));
    },
  },
};

export const deepShipDemon: DataSet = {
  name: 'deepship-demon',
  description: 'DEMON spectra of the 609 DeepShip recordings, with shaft rates and blades (1.2 MB)',
  credit:
    'Spectra and labels by kk2799 (MIT; for academic use), from DeepShip by Irfan et al. (2021)',
  source:
    'https://raw.githubusercontent.com/kk2799/Deepship_Demon_Analysis/2924ad90bb875e3567e95b31d5902d906f4e9188/deepship_demon_analysis/',
  files: [spectraFile, labelsFile],
};

export const deepShipDemonDigest = sha256(checksums.spectra, checksums.labels);

export function readDeepShipDemon(): LabelledSpectrum[] {
  const values = readDataFile(deepShipDemon, spectraFile);
  return readDataFile(deepShipDemon, labelsFile).map(([, label, , shaftHz, blades], at) => ({
    label,
    amplitudes: values.subarray(at * bins, (at + 1) * bins),
    shaftHz: Number(shaftHz) || undefined,
    blades: Number(blades) || undefined,
  }));
}
