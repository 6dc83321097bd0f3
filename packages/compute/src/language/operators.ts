/** Constructors of expressions. Each folds what is already known, so rewriting simplifies too. */
import { Expr, type Operand, type Operator, type Type } from './expression.ts';
import { boundsOf, divideIndex, linear } from './indexing.ts';

export function constant(value: number, type: Type = 'float32'): Expr {
  if (type === 'index' && !Number.isInteger(value)) {
    throw new TypeError(`${value} is not an index. Convert the index with as('float32') first.`);
  }
  if (type === 'float32') value = Math.fround(value);
  // Whole numbers wrap round, but an infinity stays beyond all others, since it stands for no limit.
  if (type === 'int32')
    value = value === Infinity ? 2 ** 31 - 1 : value === -Infinity ? -(2 ** 31) : value | 0;
  return new Expr(type, { op: 'constant', value });
}

export function absent(type: Type): Expr {
  return new Expr(type, { op: 'constant', value: 0, absent: true });
}

export const isAbsent = ({ form }: Expr) => form.op === 'constant' && form.absent === true;

export function toExpr(operand: Operand, type: Type): Expr {
  if (typeof operand === 'number') return constant(operand, type);
  if (operand.type === type) return operand;
  throw new TypeError(`Expected ${type}, but got ${operand.type}. Convert it with as().`);
}

function alike(a: Operand, b: Operand): [Expr, Expr] {
  const type = a instanceof Expr ? a.type : b instanceof Expr ? b.type : 'float32';
  return [toExpr(a, type), toExpr(b, type)];
}

const folds: Record<Operator, (a: number, b: number) => number | boolean> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  mod: (a, b) => a % b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shiftLeft: (a, b) => a << b,
  shiftRight: (a, b) => a >> b,
  less: (a, b) => a < b,
  lessEqual: (a, b) => a <= b,
  equal: (a, b) => a === b,
  rint: (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
  sqrt: Math.sqrt,
  floor: Math.floor,
  exp: Math.exp,
  log: Math.log,
  sin: Math.sin,
  cos: Math.cos,
  pow: Math.pow,
  atan2: Math.atan2,
};

export function apply(op: Operator, first: Operand, second?: Operand): Expr {
  const [a, b] = alike(first, second ?? first);
  const args = second === undefined ? [a] : [a, b];
  const type = op === 'less' || op === 'lessEqual' || op === 'equal' ? 'bool' : a.type;
  const simpler = a.type === 'index' ? applyToIndices(op, a, b) : withoutIdentity(op, a, b);
  if (simpler) return simpler;
  if (a.value === undefined || b.value === undefined) return new Expr(type, { op }, args);
  const fold = op === 'mul' && type === 'int32' ? Math.imul : folds[op];
  return constant(Number(fold(a.value, b.value)), type);
}

/** A processor traps on an int32 divisor of 0, and can on −1, so neither reaches it. */
export function divide(op: 'div' | 'mod', a: Expr, b: Operand): Expr {
  if (a.type !== 'int32') return apply(op, a, b);
  const divisor = toExpr(b, 'int32');
  const traps = divisor.equal(0).or(divisor.equal(-1));
  const result = apply(op, a, select(traps, 1, divisor));
  return op === 'div' ? select(traps, a.mul(divisor), result) : result;
}

function withoutIdentity(op: Operator, a: Expr, b: Expr): Expr | undefined {
  if (op === 'mul' && (isAbsent(a) || isAbsent(b))) return absent(a.type);
  if (a.type === 'bool' && (op === 'and' || op === 'or')) {
    const decisive = op === 'or' ? 1 : 0;
    if (a.value !== undefined) return a.value === decisive ? a : b;
    if (b.value !== undefined) return b.value === decisive ? b : a;
  }
  const identity = op === 'mul' || op === 'div' ? 1 : op === 'add' || op === 'sub' ? 0 : NaN;
  if (b.value === identity) return a;
  return a.value === identity && (op === 'add' || op === 'mul') ? b : undefined;
}

function applyToIndices(op: Operator, a: Expr, b: Expr): Expr | undefined {
  if (op === 'add' || op === 'sub') return linear([a, b], [1, op === 'add' ? 1 : -1]);
  if (op === 'mul' && a.value !== undefined) return linear([b], [a.value]);
  if (op === 'mul' && b.value !== undefined) return linear([a], [b.value]);
  if ((op === 'div' || op === 'mod') && b.value && b.value > 0) return divideIndex(op, a, b.value);
  if (op !== 'less' && op !== 'lessEqual' && op !== 'equal') {
    throw new TypeError(`An index cannot take this ${op}. Convert it with as('int32') first.`);
  }
  const [low, high] = boundsOf(a.sub(b));
  const settled =
    op === 'equal' ? low === high || low > 0 || high < 0 : folds[op](low, 0) === folds[op](high, 0);
  return settled ? constant(Number(folds[op](low, 0)), 'bool') : undefined;
}

/** Both sides are computed. To skip a store, use `when`; to read past an edge, `atOrZero`. */
export function select(condition: Expr, ifTrue: Operand, ifFalse: Operand): Expr {
  const [a, b] = alike(ifTrue, ifFalse);
  if (toExpr(condition, 'bool').value !== undefined) return condition.value ? a : b;
  return new Expr(a.type, { op: 'select' }, [condition, a, b]);
}

export function cast(x: Expr, type: Type): Expr {
  if (x.type === type) return x;
  if (type === 'bool') return x.notEqual(0);
  if (x.type === 'bool') return select(x, constant(1, type), 0);
  return x.value === undefined ? new Expr(type, { op: 'cast' }, [x]) : constant(x.value, type);
}

/** The same 32 bits, read as an int32 if `x` is a float32 and the other way round. */
export function bits(x: Expr): Expr {
  return new Expr(x.type === 'int32' ? 'float32' : 'int32', { op: 'bits' }, [x]);
}

export function clamp(x: Expr, extent: number): Expr {
  if (x.type !== 'index') return new Expr('index', { op: 'clamp', extent }, [cast(x, 'int32')]);
  const [low, high] = boundsOf(x);
  if (low >= 0 && high < extent) return x;
  if (high <= 0 || low >= extent - 1) return constant(high <= 0 ? 0 : extent - 1, 'index');
  return new Expr('index', { op: 'clamp', extent }, [x]);
}
