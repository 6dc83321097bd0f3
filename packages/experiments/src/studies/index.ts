import { choose } from '../choices.ts';
import type { Study } from '../study.ts';
import { digits } from './digits/index.ts';
import { elastic } from './elastic/index.ts';
import { radio } from './radio/index.ts';
import { ships } from './ships/index.ts';
import { vsp } from './vsp/index.ts';

export const studies: readonly Study[] = [radio, vsp, elastic, digits, ships];

export function studyNamed(name: string): Study {
  const names = studies.map((study) => study.name);
  return studies[names.indexOf(choose('study', name, names))];
}
