export type { Picture, Plotted } from './figures/picture.ts';
export { toDocument } from './json.ts';
export { counted } from './numbers.ts';
export { toPage } from './page.ts';
export {
  collectResults,
  pairingOf,
  type ResultRow,
  type Results,
  type ResultTable,
} from './results.ts';
export { aligned, printable, toText } from './terminal.ts';
export { failuresOf } from './wording.ts';
