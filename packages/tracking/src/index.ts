export type { DataSource, Figure, Metric } from './presentation.ts';
