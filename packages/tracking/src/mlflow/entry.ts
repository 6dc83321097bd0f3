import { statSync } from 'node:fs';
import type { Dataset, Point, Status, Tags } from './client.ts';

/** A stored run or campaign in MLflow's terms, where each is one run. */
export interface Entry extends Standing {
  id: string;
  name: string;
  parentId?: string;
  startMs: number;
  /** Cheap to find, and changes whenever the contents do. */
  state: unknown;
  contents(): Contents;
}

export interface Standing {
  status: Status;
  endMs?: number;
}

interface Contents {
  params: Tags;
  tags: Tags;
  datasets: Dataset[];
  /** A later list starts with every earlier one. */
  points: Point[];
  /** Each artifact's name and path. */
  files: (readonly [string, string])[];
}

const dayMs = 24 * 3600 * 1000;

/** A kill leaves no record, so a day of silence is taken for one. */
export function standingWhenSilentSince(lastHeardMs: number): Standing {
  if (Date.now() - lastHeardMs < dayMs) return { status: 'RUNNING' };
  return { status: 'KILLED', endMs: lastHeardMs };
}

/** 0 for a file that is not there. */
export function modifiedMs(path: string): number {
  return Math.round(statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}
