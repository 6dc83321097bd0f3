/** A row-major array in ordinary memory: what crosses between data sets, networks and files. */
export interface NdArray<Values extends Float32Array | Int32Array = Float32Array | Int32Array> {
  readonly shape: readonly number[];
  readonly values: Values;
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, extent) => size * extent, 1);
}

export function zeros(shape: readonly number[]): NdArray<Float32Array> {
  return { shape, values: new Float32Array(sizeOf(shape)) };
}
