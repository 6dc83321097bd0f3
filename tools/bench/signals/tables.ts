import { features } from './features.ts';
import { generators } from './generators.ts';
import type { Jobs } from './job.ts';
import { vmd } from './vmd.ts';
import { vsp } from './vsp.ts';

export const tables: Record<string, Jobs> = { generators, features, vmd, vsp };

/** Each side repeats its job for this much processor time after warming up, and gives the median. */
export const roundsSeconds = 0.6;
