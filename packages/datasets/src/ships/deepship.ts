/** DeepShip (Irfan et al., 2021): a folder for each class, with a metafile that names the vessels. */
import { dirname, relative, sep } from 'node:path';
import { readCsvRows } from '@siglab/formats';
import { checked, type DataFile, type DataSet } from '../data-set.ts';
import { isAudio, type Listing, listingOf, stemOf } from './listing.ts';

const checksums = {
  'Passengership/12.wav': '35c8db4538403ce7e5f38a97158a271736f2255e57221e7e45f122d716b3e9d2',
  'Passengership/16.wav': '3cde3e0e17e8d3430c34b0d859c227e6c06a6ffb887c508a23c6aee8bdf83696',
  'Passengership/30.wav': '3dc5b6f27a3e015e157538dc1f497e9fa01c168392e5ce6d6680195fb7eef336',
  'Passengership/31.wav': '1815e841b9025e0443437516ee6093d5ebe59996ea4e145f33a839f37a1eb8a5',
  'Passengership/5.wav': '7ad43fcca47b120b6c04c7e21fee7aa9d0148e904b92a41dbf6fecf4b4b3d48f',
  'Passengership/8.wav': 'ddca6ab7a60826bdeda62dbe5228453c5b503ad6c6361d6ece6e58c2130d4b19',
  'Passengership/9.wav': '270807aec2ae1a7098e600173c459d10d75e45699d42d1468326a6763fd12c6c',
  'Passengership/passengership-metafile':
    '7179712b925f35183b13bcc677ac7e7040e138bdcdac154e35a4ffca9a90bfd6',
  'Tanker/19.wav': '5755457b243e9f4e85fac1baf6cc95a368f790696894c1debbb9bb8e024d0dc1',
  'Tanker/21.wav': '0384ad8c2687aa152202fe9e8622a22de84180ac81aca86fd441432cd3b43dac',
  'Tanker/33.wav': '1f8a66a3e9dc2b7e87c740f7d3277094f9ad1352718b37cb30e960d2894b0cb7',
  'Tanker/35.wav': 'a7f161d245a5aa4214144c828ea7cea470615c18d7ee44155dc43c1152303f71',
  'Tanker/43.wav': '618b57ffa158d43286c936e1832b7f41dffb243045e3c641b22ddf3a256b7417',
  'Tanker/50.wav': '24e00e1e46c690e9db6270015bad504006c0cdd006dd66361ca3492702f9c0f2',
  'Tanker/9.wav': '2c8dbd4df26a502fdf002808837dfa10244f24277f856a6908861a7954e908ed',
  'Tanker/tanker-metafile': 'e45867fa1340809d8cdf5b7a0978a5a74cf44c384c2a5f6d67b5de273f65f995',
};

function pinned([name, checksum]: [string, string]): DataFile {
  return {
    names: [name],
    limitMegabytes: 4,
    decode: (bytes, path) => checked(bytes, path, { checksum, subject: `DeepShip's ${name}` }),
  };
}

export const deepShip: DataSet = {
  name: 'deepship',
  description: "14 short recordings of passenger ships and tankers, from DeepShip's sample (26 MB)",
  credit: 'Irfan et al. (2021), DeepShip; for research use',
  source:
    'https://raw.githubusercontent.com/irfankamboh/DeepShip/77725726a33d6aef4ce1d0fe70f67c0bbee4b5b6/',
  files: Object.entries(checksums).map(pinned),
};

export const isMetafile = (path: string) => /metafile(\.\w+)?$/i.test(path);

/** `secondsOf` gives a file's length, which can tell rows with the same id apart. */
export function listDeepShip(
  folder: string,
  files: string[],
  secondsOf: (path: string) => number | undefined,
): Listing {
  const classOf = (path: string) => relative(folder, dirname(path)).split(sep)[0];
  const rows = files.filter(isMetafile).flatMap((path) => readMetafile(path, classOf(path)));
  return listingOf(files.filter(isAudio), (path) => {
    const [label, id] = [classOf(path), stemOf(path)];
    if (!label) return `${path} has no class. Move it into the folder of its class.`;
    const withId = rows.filter((row) => row.label === label && row.id === id);
    if (withId.length === 0) {
      return `${path} has no row with the id ${id} in a metafile of ${label}. Add one, or move the file away.`;
    }
    const onDate = narrowed(withId, ({ date }) => relative(folder, path).includes(date));
    const ofLength = narrowed(onDate, ({ seconds }) => seconds === secondsOf(path));
    return { path, label, vessels: ofLength.map(({ vessel }) => vessel) };
  });
}

/** Each row is: id, AIS type, vessel, date, time, seconds, range. */
function readMetafile(path: string, label: string) {
  return readCsvRows(path)
    .map(({ values }) => values)
    .filter((cells) => cells.length >= 6)
    .map(([id, , vessel, date, , seconds]) => ({ label, id, vessel, date, seconds: +seconds }));
}

/** The rows that pass a test, unless none does. */
function narrowed<Row>(rows: Row[], test: (row: Row) => boolean): Row[] {
  return rows.some(test) ? rows.filter(test) : rows;
}
