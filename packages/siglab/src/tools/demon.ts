import { writeFileSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { BadInputError, homeFolder, sha256, writeAtomically } from '@siglab/core';
import { analyseDemon, type DemonAnalysis } from '@siglab/dsp';
import { openAudio } from '@siglab/formats';
import { drawDemon, type Finding, findingOf } from './demon-picture.ts';
import { withOutputs } from './outputs.ts';

export interface DemonOptions {
  /** A WAV or FLAC file. */
  file: string;
  /** A PNG file, or a folder for `demon.png`. By default the picture is kept in SIGLAB_HOME. */
  out?: string;
  force?: boolean;
}

export interface DemonResult extends Finding {
  /** The path of the PNG file. */
  picture: string;
}

/** The shaft rate and the blade count of the propeller in a recording, and its DEMON picture. */
export async function demon({ file, out, force }: DemonOptions): Promise<DemonResult> {
  if (out === undefined) {
    const { finding, png } = await examine(file);
    // It is named for its contents, so it never replaces another.
    const name = `${parse(file).name.slice(0, 50)}-${sha256(png).slice(0, 12)}.png`;
    const picture = join(homeFolder(), 'pictures', name);
    writeAtomically(picture, png);
    return { ...finding, picture };
  }
  const picture = /\.png$/i.test(out) ? out : join(out, 'demon.png');
  return withOutputs({ paths: [picture], inputs: [file], force }, async (draftOf) => {
    const { finding, png } = await examine(file);
    writeFileSync(draftOf(picture), png);
    return { ...finding, picture };
  });
}

async function examine(file: string) {
  const analysis = analyseFile(file);
  const { propeller, bandHz, fromSeconds, toSeconds } = analysis;
  const rounded = (value: number, places: number) => Number(value.toFixed(places));
  const finding: Finding = {
    shaftHz: propeller ? rounded(propeller.shaftHz, 3) : null,
    blades: propeller?.blades ?? null,
    confidence: propeller ? rounded(propeller.confidence, 3) : null,
    bladesConfidence: propeller?.bladesConfidence ? rounded(propeller.bladesConfidence, 3) : null,
    bandHz: bandHz.map(Math.round),
    seconds: [fromSeconds, toSeconds].map((time) => rounded(time, 1)),
  };
  const title = `${basename(file)}: ${findingOf(finding)}`;
  return { finding, png: await drawDemon(analysis, title) };
}

function analyseFile(file: string): DemonAnalysis {
  const audio = openAudio(file);
  try {
    return analyseDemon(audio);
  } catch (cause) {
    if (!(cause instanceof BadInputError) || cause.message.includes(file)) throw cause;
    throw new BadInputError(`${file} cannot be used. ${cause.message}`, { cause });
  }
}
