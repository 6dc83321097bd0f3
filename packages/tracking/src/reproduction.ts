export interface Metric {
  /** With its unit: "SI-SNR (dB)". */
  label: string;
  better: 'higher' | 'lower';
}

/** One of the arrays that a row's first seed saved. */
export interface Panel {
  label: string;
  row: string;
  array: string;
}

export type Figure =
  /** A logged value against the step: a line for each row and seed that logged it. */
  | { kind: 'curves'; title: string; history: string; label: string }
  /** Panels of points on shared, equal axes. Each array is [points, 2]. */
  | { kind: 'scatter'; title: string; x: string; y: string; panels: Panel[] }
  /** A strip of images for each panel. Each array is [images, height, width], black 0, white 1. */
  | { kind: 'images'; title: string; panels: Panel[] };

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

/** The artifacts that mean something to siglab itself. All are safetensors files. */
export const artifactNames = {
  model: 'model.safetensors',
  checkpoint: 'checkpoint.safetensors',
  array: (name: string) => `${name}.array.safetensors`,
};
