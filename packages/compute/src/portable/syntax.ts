/**
 * How values and operators are spelt in WebAssembly. A vector of two 32-bit lanes, as a kernel with
 * float64 has, is the low half of a whole one.
 */
import type { Element, Expressions, Offset, Value } from '../emit/notation.ts';
import type { Expr, NumberType, Type } from '../language/expression.ts';
import { bytes, code, simd, unsigned, type ValueType } from './encoding.ts';

type Scalar = Exclude<ValueType, 'v128'>;

const scalarOf = (type: Type): Scalar =>
  type === 'float32' ? 'f32' : type === 'float64' ? 'f64' : 'i32';

export const valueTypeOf = ({ type, width }: Omit<Value, 'text'>): ValueType =>
  width > 1 ? 'v128' : scalarOf(type);

/** Each is the opcode for one value, and then the one for a vector where there is one. */
// prettier-ignore
const opcodes: Record<Scalar, Partial<Record<string, readonly number[]>>> = {
  i32: {
    add: [0x6a, 0xae], sub: [0x6b, 0xb1], mul: [0x6c, 0xb5], div: [0x6d], mod: [0x6f],
    and: [0x71, 0x4e], or: [0x72, 0x50], xor: [0x73, 0x51], shiftLeft: [0x74, 0xab], shiftRight: [0x75, 0xac],
    equal: [0x46, 0x37], less: [0x48, 0x39], lessEqual: [0x4c, 0x3d],
  },
  f32: {
    add: [0x92, 0xe4], sub: [0x93, 0xe5], mul: [0x94, 0xe6], div: [0x95, 0xe7],
    sqrt: [0x91, 0xe3], floor: [0x8e, 0x68], rint: [0x90, 0x6a],
    equal: [0x5b, 0x41], less: [0x5d, 0x43], lessEqual: [0x5f, 0x45],
  },
  f64: {
    add: [0xa0, 0xf0], sub: [0xa1, 0xf1], mul: [0xa2, 0xf2], div: [0xa3, 0xf3],
    sqrt: [0x9f, 0xef], floor: [0x9c, 0x75], rint: [0x9e, 0x94],
    equal: [0x61, 0x47], less: [0x63, 0x49], lessEqual: [0x65, 0x4b],
  },
};
const lanes = {
  i32: { splat: 0x11, extract: 0x1b, replace: 0x1c },
  f32: { splat: 0x13, extract: 0x1f, replace: 0x20 },
  f64: { splat: 0x14, extract: 0x21, replace: 0x22 },
};
const memory = { i32: [0x28, 0x36], f32: [0x2a, 0x38], f64: [0x2b, 0x39] };
/** From, to, and then for one value and for a vector. */
const conversions: Record<Scalar, Record<Scalar, readonly string[]>> = {
  i32: { i32: ['', ''], f32: [bytes(0xb2), simd(0xfa)], f64: [bytes(0xb7), simd(0xfe)] },
  f32: { i32: [bytes(0xfc, 0), simd(0xf8)], f32: ['', ''], f64: [bytes(0xbb), simd(0x5f)] },
  f64: { i32: [bytes(0xfc, 2), simd(0xfc)], f32: [bytes(0xb6), simd(0x5e)], f64: ['', ''] },
};

/** What WebAssembly lacks comes from JavaScript, as the module's first functions. Each takes two float64. */
export const importedFunctions = ['exp', 'log', 'sin', 'cos', 'pow', 'atan2', 'mod'] as const;

function literal(value: number, type: Type): string {
  if (scalarOf(type) === 'i32') return code.i32(type === 'bool' ? -value : value);
  const [opcode, array] = type === 'float32' ? [0x43, Float32Array] : [0x44, Float64Array];
  return bytes(opcode, ...new Uint8Array(array.of(value).buffer));
}

function sumOf(start: string, { terms }: Offset, scale: number): string {
  const scaled = (text: string, by: number) => (by === 1 ? text : text + code.i32(by) + code.mul);
  return start + terms.map((it) => scaled(it.text, it.coefficient * scale) + code.add).join('');
}

const bytesEach = (type: NumberType) => (type === 'float64' ? 8 : 4);

/** The code for an element's address, and what follows the opcode that reads or writes it. */
function addressOf({ pointer, type, offset }: Element): [string, string] {
  const [base, rest] = [sumOf(pointer, offset, bytesEach(type)), offset.constant * bytesEach(type)];
  // The instruction's own offset is added without wrapping round, so what it joins must be in memory.
  const isFixed = rest >= 0 && offset.lowest >= 0;
  return [
    isFixed ? base : base + code.i32(rest) + code.add,
    bytes(2) + unsigned(isFixed ? rest : 0),
  ];
}

const isHalf = (type: NumberType, width: number) => width * bytesEach(type) === 8;

function load(element: Element, width: number): string {
  const [[address, rest], { type }] = [addressOf(element), element];
  if (width === 1) return address + bytes(memory[scalarOf(type)][0]) + rest;
  return address + simd(isHalf(type, width) ? 0x5d : 0) + rest;
}

export function store(element: Element, value: string, width: number): string {
  const [[address, rest], { type }] = [addressOf(element), element];
  if (width === 1) return address + value + bytes(memory[scalarOf(type)][1]) + rest;
  return address + value + (isHalf(type, width) ? simd(0x5b) + rest + bytes(0) : simd(0x0b) + rest);
}

const splat = ({ text, type, width }: Value, to: number) =>
  width === to ? text : text + simd(lanes[scalarOf(type)].splat);

const lane = ({ text, type }: Value, i: number) => text + simd(lanes[scalarOf(type)].extract, i);

function vector([first, ...rest]: readonly Value[]): string {
  const { replace } = lanes[scalarOf(first.type)];
  return splat(first, 4) + rest.map(({ text }, i) => text + simd(replace, i + 1)).join('');
}

function shuffle(first: Value, second: Value, picks: readonly number[]): string {
  const size = first.type === 'float64' ? 8 : 4;
  const byteAt = (_: unknown, at: number) => {
    const pick = picks[Math.floor(at / size) % picks.length];
    return 16 * Math.floor(pick / first.width) + size * (pick % first.width) + (at % size);
  };
  return first.text + second.text + simd(0x0d, ...Array.from({ length: 16 }, byteAt));
}

function halves(whole: Value): Value[] {
  const texts =
    whole.width === 2
      ? [lane(whole, 0), lane(whole, 1)]
      : [whole.text, code.shuffle(whole.text, [2, 3, 2, 3])];
  return texts.map((text) => ({ ...whole, text, width: whole.width / 2 }));
}

function operation(node: Expr, operands: Value[], width: number): string {
  const { form, type } = node;
  const [a, b, c] = operands;
  const from = scalarOf(a.type);
  if (form.op === 'select') return selection(a, b, c, width);
  if (form.op === 'cast') return a.text + conversions[from][scalarOf(type)][Number(width > 1)];
  if (form.op === 'bits') return a.text + (width > 1 ? '' : bytes(from === 'f32' ? 0xbc : 0xbe));
  if (form.op === 'clamp') {
    const [zero, last] = [code.i32(0), code.i32(form.extent - 1)];
    const below = a.text + last + a.text + last + code.less + code.select;
    return zero + below + a.text + zero + code.less + code.select;
  }
  const [one, many] = opcodes[from][form.op] ?? [];
  const compares = type === 'bool' && a.type !== 'bool';
  if (width === 1) {
    if (one === undefined) return importedCall(form.op, a, b ?? a);
    const text = operands.map((it) => it.text).join('') + bytes(one);
    return compares ? code.i32(0) + text + code.sub : text;
  }
  const isShift = form.op === 'shiftLeft' || form.op === 'shiftRight';
  if (many === undefined || (isShift && b.width > 1)) {
    const at = (i: number) =>
      operands.map((it) => (it.width === 1 ? it : { ...it, text: lane(it, i), width: 1 }));
    const each = (_: unknown, i: number) => ({ text: operation(node, at(i), 1), type, width: 1 });
    return vector(Array.from({ length: width }, each));
  }
  const text = splat(a, width) + (!b ? '' : isShift ? b.text : splat(b, width)) + simd(many);
  return compares && from === 'f64' ? code.shuffle(text, [0, 2, 0, 2]) : text;
}

function importedCall(name: string, a: Value, b: Value): string {
  const scalar = scalarOf(a.type);
  const [[widen], [narrow]] = [conversions[scalar].f64, conversions.f64[scalar]];
  const index = importedFunctions.findIndex((it) => it === name);
  return a.text + widen + b.text + widen + code.call(index) + narrow;
}

function selection(condition: Value, a: Value, b: Value, width: number): string {
  const sides = splat(a, width) + splat(b, width);
  if (condition.width === 1) return sides + condition.text + code.select;
  const mask = a.type === 'float64' ? code.shuffle(condition.text, [0, 0, 1, 1]) : condition.text;
  return sides + mask + simd(0x52);
}

export const wasmExpressions: Expressions = {
  literal,
  offset: (offset) => sumOf(code.i32(offset.constant), offset, 1),
  operation,
  splat,
  vector,
  lane,
  shuffle,
  halves,
  load,
  either: (condition, ifTrue, ifFalse) =>
    condition + code.if(valueTypeOf(ifTrue)) + ifTrue.text + code.else + ifFalse + code.end,
};
