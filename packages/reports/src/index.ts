export { toDocument } from './json.ts';
export { formatSettings } from './numbers.ts';
export { toPage } from './page.ts';
export { collectResults, type ResultRow, type Results, type ResultTable } from './results.ts';
export { aligned, toText } from './terminal.ts';
export { failuresOf } from './wording.ts';
