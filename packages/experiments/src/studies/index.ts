import { choose } from '../choices.ts';
import type { Study } from '../study.ts';

export const studies: readonly Study[] = [];

export function studyNamed(name: string): Study {
  const names = studies.map((study) => study.name);
  return studies[names.indexOf(choose('study', name, names))];
}
