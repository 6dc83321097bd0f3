import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BadInputError } from '@siglab/core';
import type { DigitImage } from '@siglab/datasets';
import { type DigitPair, separateMixture, type TrialOptions } from '@siglab/experiments';
import { decodePng, encodePng, readInputFile } from '@siglab/formats';
import { RunStore } from '@siglab/tracking';
import { run } from '../run.ts';
import { checkOutputs, withOutputs } from './outputs.ts';
import { enlarge, frameOf, shrink } from './separate-digits/frame.ts';
import { inkOf } from './separate-digits/ink.ts';
import {
  type DigitsModel,
  isSamePair,
  likeliestPair,
  parsePair,
  readModel,
  storedModels,
} from './separate-digits/model.ts';

export interface SeparateDigitsOptions extends Pick<TrialOptions, 'store' | 'monitor' | 'signal'> {
  /** A PNG of two overlaid digits. */
  file: string;
  /** The folder for `digit-3.png` and `digit-8.png`. */
  out: string;
  /** A model's file. By default the best stored one, and failing that a quick one is trained. */
  model?: string;
  /** Which two, as in "3+8". By default the model's, and failing that a guess. */
  digits?: string;
  force?: boolean;
  /** Is told of each choice that was made for the user. */
  notify?: (sentence: string) => void;
}

/** Writes one grey PNG for each digit, of the input's size. */
export async function separateDigits(options: SeparateDigitsOptions) {
  const { file, out, force } = options;
  const ink = inkOf(decodePng(readInputFile(file, 200), file), file);
  const frame = frameOf(ink, file);
  const mixture = shrink(ink, frame);

  const outputsFor = (digits: DigitPair) => ({
    paths: digits.map((digit) => join(out, `digit-${digit}.png`)),
    inputs: [file, options.model],
    force,
  });
  const model =
    options.model === undefined
      ? await findModel(mixture, options, (digits) => checkOutputs(outputsFor(digits)))
      : namedModel(options.model, options.digits);
  const { digits, data, method } = model.config;
  if (method !== 'improved' && ink.overlay === 'flattened') {
    options.notify?.('Only an improved model restores the ink that is hidden where strokes cross.');
  }

  const outputs = outputsFor(digits);
  await withOutputs(outputs, async (draftOf) => {
    for (const [at, part] of (await separateMixture(model, mixture)).entries()) {
      writeFileSync(draftOf(outputs.paths[at]), encodePng(enlarge(part, mixture, ink, frame)));
    }
  });
  return { digits, outputs: outputs.paths, model: model.path, data, overlay: ink.overlay };
}

function namedModel(path: string, digits: string | undefined): DigitsModel {
  const model = readModel(path);
  if (digits === undefined || isSamePair(parsePair(digits), model.config.digits)) return model;
  throw new BadInputError(
    `${path} separates ${model.config.digits.join('+')}, not ${digits}. ` +
      'Leave out --model, or give one for those digits.',
  );
}

async function findModel(
  mixture: DigitImage,
  { digits: given, notify, store = new RunStore(), monitor, signal }: SeparateDigitsOptions,
  checkBeforeTraining: (digits: DigitPair) => void,
): Promise<DigitsModel> {
  const stored = storedModels(store);
  const trainedPairs = stored.map(({ digits }) => digits);
  const digits = given === undefined ? likeliestPair(mixture, trainedPairs) : parsePair(given);
  if (given === undefined) {
    notify?.(`The picture looks most like ${digits.join('+')}. If it is not, add --digits A+B.`);
  }
  const best = stored.find((model) => isSamePair(model.digits, digits));
  if (best) return readModel(best.path);

  checkBeforeTraining(digits);
  notify?.(
    `No stored model separates ${digits.join('+')}, so a quick one is trained. For a better ` +
      `one: siglab run digits --profile standard --set "digits=[${digits.join(',')}]"`,
  );
  const trained = await run('digits', { settings: { digits }, store, monitor, signal });
  if (trained.data.note) notify?.(trained.data.note);
  if (!trained.model) throw new Error(`Training failed. ${trained.outcome?.error}`);
  return readModel(trained.model);
}
