import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, codeHash, writeAtomically } from '@siglab/core';
import type { OutputFlags } from './output.ts';

/** The list of all studies is kept for each build, as loading them is most of this command's time. */
export async function listStudies(flags: OutputFlags & { study?: string[] }): Promise<void> {
  const { study = [], json } = flags;
  const outline = async () => (await import('./outline.ts')).outlineStudies(study, json);
  console.log(await (study.length > 0 ? outline() : kept(json ? 'json' : 'txt', outline)));
}

async function kept(ending: string, make: () => Promise<string>): Promise<string> {
  const path = join(cacheFolder(), 'lists', `${codeHash()}.${ending}`);
  if (existsSync(path)) return readFileSync(path, 'utf8');
  const text = await make();
  try {
    writeAtomically(path, text);
  } catch {
    // A cache that cannot be written costs only time.
  }
  return text;
}
