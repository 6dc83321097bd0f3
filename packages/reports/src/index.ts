export { exportFormats, exportsOf } from './exports/files.ts';
export { markdownText, toMarkdown } from './exports/tables.ts';
export { drawPng } from './figures/draw.ts';
export type { Picture } from './figures/picture.ts';
export { toDocument } from './json.ts';
export { toPage } from './page/page.ts';
export { collectResults, pairingOf, type Results } from './results.ts';
export { aligned, omissionsOf, toText } from './terminal.ts';
export { failuresOf } from './wording.ts';
