/** How values and operators are spelt in the C family, with GCC's and Clang's vector types. */
import type { Expr, Type } from '../language/expression.ts';
import type { Expressions, Offset, Value } from './notation.ts';

export const scalarTypes = { f32: 'float', f64: 'double', i32: 'int', i64: 'long long' };

/** A function's name, which shows a kernel's own in a profile. */
export const identifier = (prefix: string, number: number, label: string) =>
  `${prefix}${number}_${label.replace(/\W+/g, '_').slice(0, 80)}`;

const scalarNames = { float32: 'f32', float64: 'f64', int32: 'i32', bool: 'i32', index: 'idx' };

export function typeName({ type, width }: Pick<Value, 'type' | 'width'>): string {
  return scalarNames[type] + (width === 1 ? '' : `x${width}`);
}

const sumOf = ({ terms, constant }: Offset) =>
  [
    ...terms.map(({ text, coefficient }) =>
      coefficient === 1 ? text : `${text} * ${coefficient}`,
    ),
    constant,
  ].join(' + ');

export const cExpressions: Expressions = {
  literal,
  offset: (offset) => `(${sumOf(offset)})`,
  operation,
  splat,
  vector: (lanes) =>
    `(${typeName({ ...lanes[0], width: lanes.length })}){${lanes.map((it) => it.text).join(', ')}}`,
  lane: (vector, lane) => `${vector.text}[${lane}]`,
  shuffle: (first, second, lanes) =>
    `shuffle(i${first.type === 'float64' ? 64 : 32}x${first.width}, ${first.text}, ${second.text}, ${lanes.join(', ')})`,
  halves,
  load({ pointer, type, offset }, width) {
    const element = `${pointer}[${sumOf(offset)}]`;
    return width === 1 ? element : `*(${typeName({ type, width })} *)&${element}`;
  },
  either: (condition, ifTrue, ifFalse) => `${condition} ? ${ifTrue.text} : ${ifFalse}`,
};

function literal(value: number, type: Type): string {
  if (type === 'bool') return `(${-value})`;
  if (type === 'int32' || type === 'index') return `((${scalarNames[type]})${value})`;
  const digits = Number.isFinite(value)
    ? value.toExponential()
    : `${Math.sign(value) || 0}.0 / 0.0`;
  return `((${scalarNames[type]})(${digits}))`;
}

function splat(value: Value, width: number): string {
  if (value.width === width) return value.text;
  return `(${value.text} - (${typeName({ type: value.type, width })}){0})`;
}

function halves({ text, type, width }: Value): Value[] {
  const half = { type, width: width / 2 };
  const parts = width === 2 ? text : `((${typeName(half)} *)&${text})`;
  return [0, 1].map((i) => ({ ...half, text: `${parts}[${i}]` }));
}

const infix: Partial<Record<string, string>> = {
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  mod: '%',
  and: '&',
  or: '|',
  xor: '^',
  shiftLeft: '<<',
  shiftRight: '>>',
  less: '<',
  lessEqual: '<=',
  equal: '==',
};

function operation({ form, type }: Expr, operands: Value[], width: number): string {
  const [a, b, c] = operands;
  const result = typeName({ type, width });
  if (form.op === 'select') return selection(a, b, c, width);
  if (form.op === 'cast') return converted(a.text, result, width);
  if (form.op === 'bits')
    return width === 1 ? `bits_as_${result}(${a.text})` : `(${result})${a.text}`;
  if (form.op === 'clamp') {
    return `${a.text} < 0 ? 0 : ${a.text} < ${form.extent} ? ${a.text} : ${form.extent - 1}`;
  }
  const op = form.op === 'mod' && type.startsWith('float') ? 'fmod' : form.op;
  const symbol = infix[op];
  if (!symbol) return libraryCall(op + (type === 'float32' ? 'f' : ''), operands, result, width);
  const text = `${a.text} ${symbol} ${b.text}`;
  if (type !== 'bool' || a.type === 'bool') return text;
  if (width === 1) return `-(${text})`;
  return a.type === 'float64' ? converted(text, result, width) : `(${result})(${text})`;
}

function converted(text: string, result: string, width: number): string {
  return width === 1 ? `(${result})${text}` : `__builtin_convertvector(${text}, ${result})`;
}

function selection(condition: Value, a: Value, b: Value, width: number): string {
  const [ifTrue, ifFalse] = [splat(a, width), splat(b, width)];
  if (condition.width === 1) return `${condition.text} ? ${ifTrue} : ${ifFalse}`;
  const masks = `${a.type === 'float64' ? 'i64' : 'i32'}x${width}`;
  const mask = a.type === 'float64' ? converted(condition.text, masks, width) : condition.text;
  const blend = `((${masks})${ifTrue} & ${mask}) | ((${masks})${ifFalse} & ~${mask})`;
  return `(${typeName({ type: a.type, width })})(${blend})`;
}

/** One call a lane, which compilers turn into a single instruction where there is one. */
function libraryCall(name: string, operands: Value[], result: string, width: number): string {
  const call = (lane: string) =>
    `${name}(${operands.map((it) => (it.width === 1 ? it.text : `${it.text}[${lane}]`)).join(', ')})`;
  if (width === 1) return call('0');
  return `({ ${result} all; for (int k = 0; k < ${width}; k++) all[k] = ${call('k')}; all; })`;
}
