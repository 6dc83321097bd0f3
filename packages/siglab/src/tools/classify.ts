import { BadInputError } from '@siglab/core';
import {
  emptyBandOf,
  examine,
  filesUnder,
  isAudio,
  isFolder,
  refuseProblems,
  type Sound,
} from '@siglab/datasets';
import { classifySounds, type ClassifyingOptions, shipsModelFormat } from '@siglab/experiments';
import { readInputFile } from '@siglab/formats';

export interface ClassifyOptions extends ClassifyingOptions {
  /** WAV and FLAC files, and folders to search for them. */
  files: string[];
  /** The path of a model from `siglab run ships`. */
  model: string;
  /** Classifies what it can, and lists the other files in `skipped`. */
  skipBad?: boolean;
}

export interface Classification {
  model: string;
  /** What the model learnt from. */
  data: string;
  classes: string[];
  recordings: {
    file: string;
    class: string;
    probability: number;
    probabilities: Record<string, number>;
    seconds: number;
  }[];
  skipped: { file: string; reason: string }[];
}

/** The class of the ship in each recording. Every file is checked before any is classified. */
export async function classify(options: ClassifyOptions): Promise<Classification> {
  const model = shipsModelFormat.decode(readInputFile(options.model, 500), options.model);
  const { classes, data } = model.config;
  const checked = audioFilesIn(options.files).map((file) => ({
    file,
    sound: check(file, model.config),
  }));
  const usable = checked.flatMap(({ file, sound }) =>
    typeof sound === 'string' ? [] : { file, sound },
  );
  const skipped = checked.flatMap(({ file, sound }) =>
    typeof sound === 'string' ? { file, reason: sound } : [],
  );
  if (usable.length === 0 || !options.skipBad) {
    refuseProblems(
      skipped.map(({ reason }) => reason),
      `nothing was classified${usable.length > 0 ? ' (add --skip-bad to classify the others)' : ''}`,
    );
  }

  const sounds = usable.map(({ sound }) => sound);
  const recordings = (await classifySounds(sounds, model, options)).map((chances, at) => {
    const probability = Math.max(...chances);
    return {
      file: usable[at].file,
      class: classes[chances.indexOf(probability)],
      probability,
      probabilities: Object.fromEntries(classes.map((name, at) => [name, chances[at]])),
      seconds: sounds[at].seconds,
    };
  });
  return { model: options.model, data, classes, recordings, skipped };
}

function audioFilesIn(paths: string[]): string[] {
  if (paths.length === 0) throw new BadInputError('Name a recording, or a folder of them.');
  return paths.flatMap((path) => {
    const files = isFolder(path) ? filesUnder(path).filter(isAudio) : [path];
    if (files.length > 0) return files;
    throw new BadInputError(`${path} holds no WAV or FLAC file. Name a folder of recordings.`);
  });
}

type ModelConfig = ReturnType<typeof shipsModelFormat.decode>['config'];

function check(file: string, { features, needsWholeBand }: ModelConfig): Sound | string {
  const sound = examine(file, features);
  const empty = needsWholeBand && typeof sound !== 'string' && emptyBandOf(sound, features);
  if (!empty) return sound;
  return (
    `${file} lacks the band: it is empty from ${empty.join(' to ')} Hz, and the model listens from ` +
    `${features.lowHz} to ${features.highHz} Hz. Use the original recording, or train with a narrower band.`
  );
}
