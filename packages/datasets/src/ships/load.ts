import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { BadInputError, dataFolder, digestOf, MissingDataError } from '@siglab/core';
import { z } from 'zod';
import { folderOf } from '../data-set.ts';
import { deepShip, isMetafile, listDeepShip } from './deepship.ts';
import { fleetPasses, fleetSchema, type FleetSettings } from './fleet.ts';
import {
  filesUnder,
  isAudio,
  isFolder,
  listClassFolders,
  type Listing,
  refuseProblems,
} from './listing.ts';
import { listManifest, withVessels } from './manifest.ts';
import { examine, generatedSound, type Needs, type Sound } from './recording.ts';
import { isShipsEarName, listShipsEar } from './shipsear.ts';
import { joinedGroups, plainLabel, plainVessel } from './vessels.ts';

export const shipSourceSchema = z.object({
  data: z
    .string()
    .min(1)
    .default('generated')
    .describe('generated, deepship, shipsear, or the path of a folder or of a CSV manifest'),
  layout: z
    .enum(['auto', 'shipsear', 'deepship', 'folders'])
    .default('auto')
    .describe("how a folder is read; auto goes by its files' names"),
  shipsEarClasses: z
    .literal([5, 12])
    .default(5)
    .describe("ShipsEar's classes A to E, or its types"),
  vessels: z
    .string()
    .default('')
    .describe("a CSV of file and vessel, which overrides the data's own vessels"),
  fleet: fleetSchema.prefault({}),
});
export type ShipSource = z.infer<typeof shipSourceSchema>;

export interface Recording extends Sound {
  label: string;
  /** Equal for all recordings that are, or may be, of one vessel. */
  vessel: number;
  /** If not, the recording counts as a vessel of its own. */
  isVesselKnown: boolean;
}

export interface ShipRecordings {
  name: string;
  digest: string;
  recordings: Recording[];
}

/** Lists the recordings and checks each. It keeps no audio. */
export function loadShips(source: ShipSource, needs: Needs): ShipRecordings {
  const { name, found } =
    source.data === 'generated' ? generated(source.fleet, needs) : fromFiles(source, needs);
  // The same audio under two names is one recording.
  const groups = joinedGroups(
    found.map(({ digest, vessels }) => [digest, ...vessels.map(plainVessel)]),
  );
  const labels = new Map(found.toReversed().map(({ label }) => [plainLabel(label), label]));
  const recordings = found.map(({ vessels, label, ...sound }, at) => ({
    ...sound,
    label: labels.get(plainLabel(label)) ?? label,
    vessel: groups[at],
    isVesselKnown: vessels.length > 0,
  }));
  const digest = digestOf(recordings.map(({ digest, label, vessel }) => [digest, label, vessel]));
  return { name, digest, recordings };
}

function generated(fleet: FleetSettings, { segmentSeconds, highHz }: Needs) {
  if (fleet.seconds < segmentSeconds) {
    throw new BadInputError(
      `A generated recording lasts ${fleet.seconds} s, and one segment needs ${segmentSeconds} s. Raise fleet.seconds.`,
    );
  }
  const clip = { seconds: fleet.seconds, sampleRateHz: 2 ** Math.ceil(Math.log2(2 * highHz)) };
  const found = fleetPasses(fleet).map((pass) => ({
    ...generatedSound(pass, clip),
    label: pass.vessel.kind,
    vessels: [pass.vessel.name],
  }));
  return { name: 'generated ships', found };
}

function fromFiles(source: ShipSource, needs: Needs) {
  const { name, listing } = list(source, needs);
  const { entries, problems } = source.vessels ? withVessels(listing, source.vessels) : listing;
  const sounds = entries.map(({ path }) => examine(path, needs));
  const faults = sounds.filter((sound) => typeof sound === 'string');
  refuseProblems([...problems, ...faults], 'nothing was trained');
  const found = entries.flatMap(({ label, vessels }, at) =>
    typeof sounds[at] === 'string' ? [] : { ...sounds[at], label, vessels },
  );
  return { name, found };
}

function list(source: ShipSource, needs: Needs): { name: string; listing: Listing } {
  const path = pathOf(source.data);
  if (!isFolder(path)) return { name: basename(path), listing: listManifest(path) };
  const files = filesUnder(path);
  if (!files.some(isAudio)) {
    throw new BadInputError(
      `${path} holds no WAV or FLAC file. Name the folder of the recordings.`,
    );
  }
  const secondsOf = (file: string) => {
    const sound = examine(file, needs);
    return typeof sound === 'string' ? undefined : Math.round(sound.seconds);
  };
  switch (source.layout === 'auto' ? layoutOf(source.data, files) : source.layout) {
    case 'shipsear':
      return { name: 'ShipsEar', listing: listShipsEar(files, source.shipsEarClasses) };
    case 'deepship':
      return { name: 'DeepShip audio', listing: listDeepShip(path, files, secondsOf) };
    case 'folders':
      return { name: basename(resolve(path)), listing: listClassFolders(path, files) };
  }
}

function pathOf(data: string): string {
  if (data === 'deepship') {
    if (isFolder(folderOf(deepShip))) return folderOf(deepShip);
    throw new MissingDataError(`The DeepShip audio is not in ${folderOf(deepShip)}.`, 'deepship');
  }
  if (data === 'shipsear') {
    const folder = join(dataFolder(), data);
    if (isFolder(folder)) return folder;
    throw new MissingDataError(
      `ShipsEar is not in ${folder}. Its authors give it out on request. Put it there, or name its folder with --set data=FOLDER.`,
    );
  }
  if (existsSync(data)) return data;
  throw new BadInputError(
    `data is "${data}", and there is no such file or folder. Give generated, deepship, shipsear, or the path of a folder or of a CSV manifest.`,
  );
}

function layoutOf(data: string, files: string[]) {
  if (data === 'shipsear' || data === 'deepship') return data;
  if (files.some(isMetafile)) return 'deepship';
  const audio = files.filter(isAudio);
  return audio.filter(isShipsEarName).length > audio.length / 2 ? 'shipsear' : 'folders';
}
