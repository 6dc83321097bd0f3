import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder, python, saved } from './files.test-support.ts';
import { encodeNpy, NpyWriter, openSignal, readChannels, readNpy } from './index.ts';

test('reads every numeric type, byte order, layout and version that NumPy saves', ({ skip }) => {
  const cases = python(
    skip,
    'numpy',
    `
cases = []
for code in "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split():
  for dtype in ["<" + code, ">" + code]:
    for order in "CF":
      values = numpy.arange(24).reshape(2, 3, 1, 4) * 5.25 - (0 if code[0] in "bu" else 60)
      array = values.astype(dtype, order=order)
      name = f"{len(cases)}.npy"
      with open(name, "wb") as file:
        numpy.lib.format.write_array(file, array, version=(1 + len(cases) % 3, 0))
      cases.append([name, array.astype(float).ravel().tolist()])
print(json.dumps(cases))`,
  );
  expect(cases).toHaveLength(48);
  for (const [name, values] of cases) {
    const expected = { shape: [2, 3, 1, 4], values: Float32Array.from(values) };
    expect(readNpy(join(folder, name))).toEqual(expected);
  }
});

test('streams long complex channels, in rows or in columns', ({ skip }) => {
  const script = `
time = numpy.arange(40000)
rows = numpy.stack([time - 1j * time, 7 + 1j * time])
for at, array in enumerate([rows, rows.T]):
  numpy.save(f"c{at}", array.astype("<c8", order="C"))
  numpy.save(f"f{at}", array.astype(">c16", order="F"))`;
  python(skip, 'numpy', script);
  for (const name of ['c0', 'c1', 'f0', 'f1']) {
    const path = join(folder, `${name}.npy`);
    expect(openSignal(path)).toMatchObject({ channels: 2, samples: 40000, complex: true });
    const [first, second] = readChannels(openSignal(path));
    expect(first.every((value, at) => value === (at % 2 ? -1 : 1) * (at >> 1))).toBe(true);
    expect(second.every((value, at) => value === (at % 2 ? at >> 1 : 7))).toBe(true);
    expect(() => readNpy(path)).toThrow(/holds complex numbers/);
  }
});

test('NumPy loads what we write', ({ skip }) => {
  saved('whole.npy', encodeNpy({ shape: [2, 1], values: Float32Array.of(1.5, -2) }));
  const symbols = new NpyWriter(join(folder, 'symbols.npy'), 'complex64');
  symbols.write(Float32Array.of(9, 9, 1, 2).subarray(2));
  symbols.write(Float32Array.of(3, 4));
  symbols.close();
  const bits = new NpyWriter(join(folder, 'bits.npy'), 'uint8');
  bits.write(Uint8Array.of(1, 0, 1));
  bits.close();
  const script = `
arrays = [numpy.load(name + ".npy") for name in ["whole", "symbols", "bits"]]
print(json.dumps([f"{array.dtype} {array.tolist()}" for array in arrays]))`;
  expect(python(skip, 'numpy', script)).toEqual([
    'float32 [[1.5], [-2.0]]',
    'complex64 [(1+2j), (3+4j)]',
    'uint8 [1, 0, 1]',
  ]);
});

test.for([
  ["'<f4'", '(1000000000000, 1000000)', /cut off: its shape \(1000000000000, 1000000\)/],
  ["'|O'", '(1,)', /values of type \|O.*Save plain numbers/],
  ["[('a', '<f4')]", '(1,)', /holds records/],
  ["'<f4'", '(0, 3)', /holds no values/],
  ["'<f4'", '(-1,)', /damaged header/],
] as const)('refuses the type %s with the shape %s', ([descr, shape, message]) => {
  const header = `{'descr': ${descr}, 'fortran_order': False, 'shape': ${shape}}\n`;
  const path = saved(
    'bad.npy',
    Uint8Array.of(0x93),
    'NUMPY',
    Uint8Array.of(1, 0, header.length, 0),
    header,
    '1234',
  );
  expect(() => readNpy(path)).toThrow(message);
});
