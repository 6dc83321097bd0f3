export { decodeIdx, type Idx } from './idx.ts';
export { readInputFile, reasonOf } from './input-file.ts';
export { decodePng, encodePng, type Picture } from './png.ts';
export { decodeSafetensors, encodeSafetensors, type Safetensors } from './safetensors.ts';
export { encodeNpy, type NpyType, NpyWriter, readNpy } from './npy.ts';
export { readRawFloat32 } from './raw-array.ts';
export { type SegyField, segyField, segyMetres } from './segy/fields.ts';
export { readSegy, type Segy } from './segy/read.ts';
export { checkSegySampling, encodeSegy, encodeSegyLike, type NewSegy } from './segy/write.ts';
