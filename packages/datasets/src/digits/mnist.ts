import { sha256 } from '@siglab/core';
import { decodeIdx } from '@siglab/formats';
import { checked, type DataFile, type DataSet, readDataFile } from '../data-set.ts';
import { type DigitImage, digitPixels } from './image.ts';

/** The checksum is of the unpacked bytes, since gzip wrappers differ from copy to copy. */
function idxFile(stem: string, kind: string, checksum: string): DataFile<Uint8Array> {
  return {
    names: [`${stem}-${kind}.gz`, `${stem}-${kind}`, `${stem}.${kind}`],
    limitMegabytes: 10,
    decode(bytes, name) {
      const { values, unpacked } = decodeIdx(bytes, name);
      checked(unpacked, name, { checksum, subject: `MNIST's ${stem}` });
      return values;
    },
  };
}

const checksums = {
  images: '0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7',
  labels: 'ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2',
};
const imageFile = idxFile('t10k-images', 'idx3-ubyte', checksums.images);
const labelFile = idxFile('t10k-labels', 'idx1-ubyte', checksums.labels);

export const mnist: DataSet = {
  name: 'mnist',
  description: 'The 10,000 handwritten digits of the MNIST test set (1.7 MB)',
  credit: 'Yann LeCun, Corinna Cortes and Christopher J. C. Burges',
  source: 'https://raw.githubusercontent.com/kelas/mnist/283b387221ab46655e600cfcc25d843bb14292b9/',
  files: [imageFile, labelFile],
};

export const mnistDigest = sha256(checksums.images, checksums.labels);

/** Reads and checks the files. The result gives every image of a digit. */
export function readMnist(): (digit: number) => DigitImage[] {
  const levels = readDataFile(mnist, imageFile);
  const labels = readDataFile(mnist, labelFile);
  return (digit) =>
    [...labels.keys()]
      .filter((index) => labels[index] === digit)
      .map((index) => {
        const image = new Float32Array(digitPixels);
        for (let at = 0; at < digitPixels; at++) image[at] = levels[index * digitPixels + at] / 255;
        return image;
      });
}
