import type { Figure, Metric } from './presentation.ts';

/** A table as data. It holds no number: those stay with the runs that it names. */
export interface StoredTable {
  study: string;
  studyTitle: string;
  id: string;
  title: string;
  metrics: Record<string, Metric>;
  rows: { name: string; note?: string; runIds: string[] }[];
  figures: Figure[];
}

/** With the runs that it names, all that is needed to draw a report. */
export interface Reproduction {
  profile: string;
  /** The user's own settings, by dotted key. */
  overrides: Record<string, unknown>;
  tables: StoredTable[];
}
