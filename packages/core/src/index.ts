export { type NdArray, sizeOf, zeros } from './array.ts';
export { codeHash, projectRoot } from './code.ts';
export { distinct, getOrMake, groupsOf } from './collections.ts';
export { digestOf, sha256 } from './digest.ts';
export { BadInputError, blaming, MissingDataError, reasonOf } from './errors.ts';
export { cacheFolder, dataFolder, homeFolder, writeAtomically } from './files.ts';
export { Random } from './random.ts';
export { counted, printable, toFigures } from './wording.ts';
