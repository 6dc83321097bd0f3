/** ShipsEar (Santos-Domínguez et al., 2016). A file's name begins with its id, which gives its class. */
import { isAudio, type Listing, listingOf, stemOf } from './listing.ts';

const span = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, at) => first + at);

const types: [kind: string, type: string, ids: number[]][] = [
  ['A', 'fishing boat', span(73, 76)],
  ['A', 'trawler', [28]],
  ['A', 'mussel boat', [...span(46, 49), 66]],
  ['A', 'tug', [15, 31]],
  ['A', 'dredger', [80, ...span(93, 96)]],
  ['B', 'motorboat', [21, 26, 27, 33, 39, 45, 50, 51, 52, 70, 72, 77, 79]],
  ['B', 'pilot boat', [29, 30]],
  ['B', 'sailing boat', [37, 56, 57, 68]],
  ['C', 'passenger ferry', [...span(6, 14), 17, 32, 34, 35, 36, 38, ...span(40, 43)]],
  ['C', 'passenger ferry', [53, 54, 55, ...span(59, 65), 67]],
  ['D', 'ocean liner', [16, ...span(22, 25), 69, 71]],
  ['D', 'ro-ro', [18, 19, 20, 58, 78]],
  ['E', 'ambient noise', span(81, 92)],
];

/** The id; a date, or else a class's letter; perhaps a hydrophone; and the name. */
const namePattern = /^(\d+)_+(?:\d\d_\d\d_\d\d|[A-E])_+(?:H\d_+)?([^_]+)/;

export function isShipsEarName(path: string): boolean {
  return namePattern.test(stemOf(path));
}

export function listShipsEar(files: string[], classes: 5 | 12): Listing {
  return listingOf(files.filter(isAudio), (path) => {
    const id = idOf(path);
    if (id === undefined) {
      return `${path} does not begin with a ShipsEar id, as 6__10_07_13_marDeCangas_Entra.wav does. Give it its original name, or move it away.`;
    }
    const [kind, type] = types.find(([, , ids]) => ids.includes(id)) ?? [];
    if (!kind || !type) {
      return `${path} has the id ${id}, which ShipsEar lacks: its ids are 6 to 96, but for 44. Give it its original name, or move it away.`;
    }
    return { path, label: classes === 5 ? kind : type, vessels: vesselsOf(path) };
  });
}

export function idOf(path: string): number | undefined {
  const [digits] = /^\d+/.exec(stemOf(path)) ?? [];
  return digits === undefined ? undefined : Number(digits);
}

/** What the vessel was doing, where that is joined to its name: "AutoPrideEntra". */
const manoeuvre =
  /(?<=.{3})(entra|sale|llega|llegando|espera|pasa|frenando|marchaatras|prepmaniobra|arrancapara)$/;

/** The names under which the files know one vessel. */
const spellings: Record<string, string> = {
  minouno: 'minhouno',
  piracies: 'piratadecies',
  piratacies: 'piratadecies',
  adventure: 'adventureofthesea',
  draga: 'adricristuy',
  practico2: 'practico',
};

function vesselsOf(path: string): string[] {
  const written = namePattern.exec(stemOf(path))?.[2];
  if (!written) return [];
  const name = written.toLowerCase().replace(manoeuvre, '');
  return [Object.hasOwn(spellings, name) ? spellings[name] : name];
}
