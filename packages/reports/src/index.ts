export { toDocument } from './json.ts';
export { toPage } from './page.ts';
export { collectResults, type ResultRow, type Results, type ResultTable } from './results.ts';
export { alignColumns, toText } from './terminal.ts';
export { formatNumber } from './wording.ts';
