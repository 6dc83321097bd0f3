/** Recordings as the study sees them: classes, and segments that belong to groups. */
import { BadInputError, digestOf, groupsOf, Random } from '@siglab/core';
import { loadShips, type Recording, shipSourceSchema } from '@siglab/datasets';
import type { DataSource } from '../../study.ts';
import type { ShipsConfig } from './config.ts';
import { inputSize } from './inputs.ts';

export interface Segment {
  /** A place in the recordings, and the segment's place within that one. */
  recording: number;
  index: number;
  label: string;
  /** Absent only in the split that is meant to leak. */
  group?: number;
}

export interface ShipData extends DataSource {
  /** The commonest first. */
  classes: string[];
  recordings: Recording[];
  segments: Segment[];
  caption: string;
}

/** Over 1000 hours, in segments of 4 s. */
const mostSegments = 1_000_000;

export function shipData(config: ShipsConfig): ShipData {
  const { split, features } = config;
  const source = config.task === 'audio' ? config : shipSourceSchema.parse({ data: 'deepship' });
  const segmentsIn = (seconds: number) =>
    Math.max(1, Math.floor(seconds / features.segmentSeconds));
  // Drawing an absurd fleet would itself take long.
  const { vessels, passes, seconds } = source.fleet;
  if (source.data === 'generated')
    checkSegments(sumOf(vessels) * passes * segmentsIn(seconds), config);
  const loaded = loadShips(source, features);
  const all = config.shuffleLabels ? withShuffledLabels(loaded.recordings) : loaded.recordings;
  const byClass = groupsOf(all, ({ label }) => label).sort((a, b) => b.length - a.length);
  const classes = byClass.filter((one) => vesselsIn(one) > 1).map(([{ label }]) => label);
  const lone = byClass.filter((one) => vesselsIn(one) === 1).map(([{ label }]) => label);
  if (classes.length < 2) {
    throw new BadInputError(
      `${loaded.name} needs two classes with two vessels each, one to learn from and one to test on, and has ${classes.length}.` +
        (lone.length > 0 ? ` These have one vessel: ${lone.join(', ')}.` : '') +
        ' Add recordings of other vessels.',
    );
  }

  const recordings = all.filter(({ label }) => classes.includes(label));
  checkSegments(sumOf(recordings.map(({ seconds }) => segmentsIn(seconds))), config);
  const segments = recordings.flatMap(({ seconds, label, vessel }, recording) => {
    const group = { vessel, recording, segment: undefined }[split];
    const length = segmentsIn(seconds);
    return Array.from({ length }, (_, index) => ({ recording, index, label, group }));
  });
  const note =
    lone.length > 0
      ? `A class with one vessel cannot be both learnt and tested, so these are left out: ${lone.join(', ')}.`
      : undefined;
  const caption = captionOf(recordings, split);
  return {
    name: loaded.name,
    digest: digestOf([loaded.digest, classes]),
    note,
    classes,
    recordings,
    segments,
    caption,
  };
}

const sumOf = (counts: number[]) => counts.reduce((sum, count) => sum + count);

function checkSegments(count: number, config: ShipsConfig): void {
  if (count <= mostSegments) return;
  const gibibytes = ((4 * count * inputSize(config)) / 2 ** 30).toFixed(1);
  throw new BadInputError(
    `The audio has ${count} segments (limit ${mostSegments}), whose features would need ` +
      `${gibibytes} GiB of memory. Use less of it, or raise features.segmentSeconds.`,
  );
}

function captionOf(recordings: Recording[], split: ShipsConfig['split']): string {
  const known = recordings.filter(({ isVesselKnown }) => isVesselKnown);
  const unknown = recordings.length - known.length;
  if (known.length === 0) {
    const unit = split === 'vessel' ? 'recording' : split;
    return `Split by ${unit}: ${unknown} recordings. Their vessels are unknown, so one may be on both sides.`;
  }
  const counts = `Split by ${split}: ${vesselsIn(known)} vessels in ${known.length} recordings`;
  return unknown > 0 ? `${counts}, and ${unknown} more whose vessels are unknown.` : `${counts}.`;
}

function vesselsIn(recordings: Recording[]): number {
  return new Set(recordings.map(({ vessel }) => vessel)).size;
}

/** A vessel keeps one label, so a split that leaks can still learn it, and a sound one cannot. */
function withShuffledLabels(recordings: Recording[]): Recording[] {
  const vessels = groupsOf(recordings, ({ vessel }) => vessel);
  const labels = Random.fromSeed(0)
    .stream('labels')
    .shuffled(vessels.map(([{ label }]) => label));
  return vessels.flatMap((own, at) =>
    own.map((recording) => ({ ...recording, label: labels[at] })),
  );
}
