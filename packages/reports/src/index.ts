export { toDocument } from './json.ts';
export { toPage } from './page.ts';
export { collectResults, type ResultRow, type Results, type ResultTable } from './results.ts';
export { toText } from './terminal.ts';
