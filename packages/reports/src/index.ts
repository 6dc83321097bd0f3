export { exportFormats, exportsOf } from './exports/files.ts';
export { markdownText, toMarkdown } from './exports/tables.ts';
export { drawPng } from './figures/draw.ts';
export type { Picture, Plotted } from './figures/picture.ts';
export { toDocument } from './json.ts';
export { counted } from './numbers.ts';
export { toPage } from './page/page.ts';
export {
  collectResults,
  pairingOf,
  type ResultRow,
  type Results,
  type ResultTable,
} from './results.ts';
export { aligned, omissionsOf, printable, toText } from './terminal.ts';
export { failuresOf } from './wording.ts';
