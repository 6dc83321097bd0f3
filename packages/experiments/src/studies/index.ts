import { choose } from '../choices.ts';
import type { Study } from '../study.ts';
import { digits } from './digits/index.ts';
import { radio } from './radio/index.ts';

export const studies: readonly Study[] = [radio, digits];

export function studyNamed(name: string): Study {
  const names = studies.map((study) => study.name);
  return studies[names.indexOf(choose('study', name, names))];
}
