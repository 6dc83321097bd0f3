/** Index arithmetic, kept as linear forms so that strides and bounds can be read off. */
import { Expr } from './expression.ts';
import { constant } from './operators.ts';

/** A new counter. One that takes a single value is just the constant 0. */
export function axis(extent: number, op: 'axis' | 'lane' = 'axis'): Expr {
  return extent === 1 ? constant(0, 'index') : new Expr('index', { op, extent });
}

interface Terms {
  atoms: readonly Expr[];
  coefficients: readonly number[];
  constant: number;
}

const none: readonly never[] = [];
const unit = [1];

export function termsOf(index: Expr): Terms {
  const { form } = index;
  if (form.op === 'linear') {
    return { atoms: index.args, coefficients: form.coefficients, constant: form.constant };
  }
  if (form.op === 'constant') return { atoms: none, coefficients: none, constant: form.value };
  return { atoms: [index], coefficients: unit, constant: 0 };
}

/** Σ weights[i] · indices[i] + offset. */
export function linear(indices: readonly Expr[], weights: readonly number[], offset = 0): Expr {
  // Compiling spends more time here than anywhere else, so these are plain loops.
  const atoms: Expr[] = [];
  const coefficients: number[] = [];
  for (let i = 0; i < indices.length; i++) {
    const terms = termsOf(indices[i]);
    offset += weights[i] * terms.constant;
    for (let j = 0; j < terms.atoms.length && weights[i] !== 0; j++) {
      let at = atoms.indexOf(terms.atoms[j]);
      if (at < 0) at = atoms.push(terms.atoms[j]) - 1;
      coefficients[at] = (coefficients[at] ?? 0) + weights[i] * terms.coefficients[j];
      if (coefficients[at] === 0) [atoms, coefficients].forEach((list) => list.splice(at, 1));
    }
  }
  if (atoms.length === 0) return constant(offset, 'index');
  if (atoms.length === 1 && coefficients[0] === 1 && offset === 0) return atoms[0];
  return new Expr('index', { op: 'linear', coefficients, constant: offset }, atoms);
}

/** The least and greatest values that an index can take. */
export function boundsOf(index: Expr): [number, number] {
  const { form, args } = index;
  switch (form.op) {
    case 'axis':
    case 'lane':
    case 'clamp':
      return [0, form.extent - 1];
    case 'constant':
      return [form.value, form.value];
    case 'mod':
      return [0, boundsOf(args[1])[0] - 1];
    case 'div': {
      const [[low, high], [divisor]] = args.map(boundsOf);
      return [Math.floor(low / divisor), Math.floor(high / divisor)];
    }
    case 'select': {
      const ends = [...boundsOf(args[1]), ...boundsOf(args[2])];
      return [Math.min(...ends), Math.max(...ends)];
    }
    default: {
      const terms = termsOf(index);
      let [low, high] = [terms.constant, terms.constant];
      terms.atoms.forEach((atom, i) => {
        const [from, to] = boundsOf(atom);
        const coefficient = terms.coefficients[i];
        low += coefficient * (coefficient > 0 ? from : to);
        high += coefficient * (coefficient > 0 ? to : from);
      });
      return [low, high];
    }
  }
}

/** Takes whole multiples of the divisor out first; what is left to divide is never negative. */
export function divideIndex(op: 'div' | 'mod', index: Expr, divisor: number): Expr {
  const { atoms, coefficients } = termsOf(index);
  const whole = linear(
    atoms,
    coefficients.map((coefficient) => (coefficient % divisor === 0 ? coefficient / divisor : 0)),
  );
  const [low, high] = boundsOf(index.sub(whole.mul(divisor)));
  const quotient = whole.add(Math.floor(low / divisor));
  const rest = index.sub(quotient.mul(divisor));
  if (Math.floor(low / divisor) === Math.floor(high / divisor))
    return op === 'div' ? quotient : rest;
  const part = new Expr('index', { op }, [rest, constant(divisor, 'index')]);
  return op === 'div' ? quotient.add(part) : part;
}

/** How far an index moves for one step along an axis, or NaN if that is not a constant. */
export function strideAlong(index: Expr, along: Expr): number {
  const { atoms, coefficients } = termsOf(index);
  if (atoms.some((atom) => atom !== along && atom.axes.includes(along))) return NaN;
  return coefficients[atoms.indexOf(along)] ?? 0;
}

/** The row-major position in `shape` that a flat index stands for. */
export function unflatten(flat: Expr, shape: readonly number[]): Expr[] {
  return stridesOf(shape).map((stride, i) => flat.div(stride).mod(shape[i]));
}

export function stridesOf(shape: readonly number[]): number[] {
  const strides = shape.map(() => 1);
  for (let i = shape.length - 2; i >= 0; i--) strides[i] = strides[i + 1] * shape[i + 1];
  return strides;
}
