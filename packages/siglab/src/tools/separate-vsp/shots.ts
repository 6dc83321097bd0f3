/** Which traces belong to one shot. */
import { groupsOf } from '@siglab/core';
import { leastLevels } from '@siglab/dsp';
import { segyMetres } from '@siglab/formats';
import { countValues, type Depths, type Group, type Headers } from './headers.ts';

/** A source that is moved no further than this, as between shot holes, is one source. */
const mostWanderMetres = 30;

/** A VSP often has a record for each setting of its tool, so records are shots only if they repeat the well. */
export function shotsOf(headers: Headers, depths: Depths): Group[] {
  const { usable, options, notes } = headers;
  if (options.shotByte !== undefined) {
    notes.add(`Shots are from byte ${options.shotByte}.`);
    const numbers = headers.column(options.shotByte);
    return groupsOf(usable, (i) => numbers[i]);
  }
  const places = bySource(headers, depths);
  if (places.length > 1) notes.add('Shots are told apart by their source positions.');
  const records = headers.column('fieldRecord');
  return places.flatMap((place) => {
    const shots = groupsOf(place, (i) => records[i]);
    if (shots.length === 1 || !repeatWell(shots, depths)) return [place];
    notes.add('Shots are told apart by their field records (byte 9).');
    return shots;
  });
}

function bySource(headers: Headers, depths: Depths): Group[] {
  const { segy, usable } = headers;
  const [x, y] = [segyMetres(segy, 'sourceX'), segyMetres(segy, 'sourceY')];
  const places = groupsOf(usable, (i) => `${x[i]},${y[i]}`);
  const [first] = usable;
  const wander = usable.reduce(
    (most, i) => Math.max(most, Math.hypot(x[i] - x[first], y[i] - y[first])),
    0,
  );
  if (wander <= mostWanderMetres) return repeatWell(places, depths) ? places : [usable];
  if (areGathers(places, depths)) return places;
  throw headers.refusal(
    `The source has ${places.length} positions, up to ${Math.round(wander)} m apart, and some have fewer ` +
      `than ${leastLevels} levels. Say which traces belong together with --shot-byte.`,
  );
}

function levelsOf(group: Group, depths: Depths): number {
  return depths ? countValues(group, depths) : group.length;
}

function areGathers(groups: Group[], depths: Depths): boolean {
  return groups.every((group) => levelsOf(group, depths) >= leastLevels);
}

/** Whether these are gathers that overlap, one of which covers most of the well. */
function repeatWell(groups: Group[], depths: Depths): boolean {
  if (!areGathers(groups, depths)) return false;
  if (!depths) return true;
  const counts = groups.map((group) => levelsOf(group, depths));
  const levels = levelsOf(groups.flat(), depths);
  const total = counts.reduce((sum, count) => sum + count);
  return counts.some((count) => count >= 0.75 * levels) && total >= 1.25 * levels;
}
