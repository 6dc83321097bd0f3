import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BadInputError, reasonOf } from '@siglab/core';
import { studies, type Study, studyNamed } from '@siglab/experiments';
import { assertStudy } from './check.ts';
import { keepDescription } from './description.ts';
import { freeze, frozenEnding } from './freeze.ts';
import { shareLibraries } from './libraries.ts';

/** A built-in study by its name, or a user's own by the path of its file. */
export async function loadStudy(reference: string | Study): Promise<Study> {
  if (typeof reference !== 'string') return identified(reference);
  if (!/[\\/]|\.[cm]?[jt]s$/.test(reference)) return builtInStudy(reference);

  const isFrozen = reference.endsWith(frozenEnding);
  const frozen = isFrozen ? resolve(reference) : await freeze(reference);
  const { default: study, $source } = await importFrozen(frozen, reference);
  assertStudy(study, reference);
  if (!isFrozen) keepDescription(study, $source);
  return { ...study, source: { ...$source, frozen } };
}

/** The runs of `invert` have one too. */
export async function builtInStudy(name: string): Promise<Study> {
  if (name !== 'invert') return studyNamed(name);
  return (await import('../tools/elastic/inversion-study.ts')).inversionStudy();
}

async function importFrozen(frozen: string, reference: string) {
  await shareLibraries();
  // A stack then names the user's own files and lines.
  process.setSourceMapsEnabled(true);
  return import(pathToFileURL(frozen).href).catch((cause) => {
    const reason = reasonOf(cause).replace(/\.$/, '');
    const place = /([^\\/\n]+\.[cm]?ts:\d+):\d+/.exec(cause?.stack)?.[1];
    const where = place && !(cause instanceof BadInputError) ? ` at ${place}` : '';
    throw new BadInputError(`${reference} failed${where} while it loaded: ${reason}.`, { cause });
  });
}

const unhashed = new WeakMap<Study, Study>();

/** The code behind a bare object is unknown, so only that very object may reuse its trials. */
function identified(study: Study): Study {
  if (study.source || studies.includes(study)) return study;
  const known = unhashed.get(study) ?? { ...study, source: { hash: randomUUID() } };
  unhashed.set(study, known);
  return known;
}
