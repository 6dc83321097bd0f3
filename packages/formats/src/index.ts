export { decodeIdx, type Idx } from './idx.ts';
export { readInputFile, reasonOf } from './input-file.ts';
export { decodePng, encodePng, type Picture } from './png.ts';
export { decodeSafetensors, encodeSafetensors, type Safetensors } from './safetensors.ts';
