export { type NdArray, sizeOf, zeros } from './array.ts';
export { codeHash, projectRoot } from './code.ts';
export { groupsOf, getOrMake } from './collections.ts';
export { digestOf, sha256 } from './digest.ts';
export { BadInputError, MissingDataError } from './errors.ts';
export { cacheFolder, dataFolder, homeFolder, writeAtomically } from './files.ts';
export { Random } from './random.ts';
