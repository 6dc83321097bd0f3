import { demon, type DemonOptions } from '../tools/demon.ts';
import { findingOf } from '../tools/demon-picture.ts';
import { type OutputFlags, print } from './output.ts';

export async function demonFile(flags: OutputFlags & DemonOptions): Promise<void> {
  const result = await demon(flags);
  print(flags, result, `${findingOf(result)}\nPicture: ${result.picture}`);
}
