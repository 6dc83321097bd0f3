import * as math from '@siglab/compute';
import { constant, type Expr, select } from '@siglab/compute';
import { tf } from '../../tensorflow.ts';
import { type DType, filled, map, type Node, supportedType } from '../graph.ts';
import type { Call, Operation, Operations } from './operation.ts';

type Element = (...values: Expr[]) => Expr;

function elementwise(element: Element, result?: DType, costly = false): Operation {
  return ({ name, inputs }: Call<unknown>) => {
    const operands = Object.values(inputs);
    const dtype = result ?? operands[0].dtype;
    return map(name, dtype, operands, (...values) => element(...values).as(dtype), costly);
  };
}

const asNumber = (x: Expr) => (x.type === 'bool' ? x.as('int32') : x);
const numeric = (element: Element, result?: DType) =>
  elementwise((...values) => element(...values.map(asNumber)), result);
const test = (element: Element) => numeric(element, 'bool');
const real = (element: Element) =>
  elementwise((...values) => element(...values.map((it) => it.as('float32'))), 'float32', true);
const rounding = (element: Element) => numeric((x) => (x.type === 'float32' ? element(x) : x));

const reciprocal = (x: Expr) => constant(1).div(x);
/** √(1 − x²). */
const complement = (x: Expr) => math.sqrt(x.neg().add(1).mul(x.add(1)));
const leaky = (x: Expr, slope: Expr | number) => select(x.less(0), x.mul(slope), x);
const elu = (x: Expr, alpha: number) => select(x.less(0), math.expm1(x).mul(alpha), x);

/** Abramowitz and Stegun 7.1.26, which is also what TensorFlow.js computes. */
function erf(x: Expr): Expr {
  const { ERF_P, ERF_A1, ERF_A2, ERF_A3, ERF_A4, ERF_A5 } = tf.backend_util;
  const t = reciprocal(x.abs().mul(ERF_P).add(1));
  const series = math.polynomial(t, [ERF_A1, ERF_A2, ERF_A3, ERF_A4, ERF_A5]).mul(t);
  return constant(1)
    .sub(series.mul(math.exp(x.mul(x).neg())))
    .mul(sign(x));
}

function sign(x: Expr): Expr {
  return select(x.less(0), -1, select(x.greater(0), constant(1, x.type), 0));
}

/** The quotient rounded down and a remainder with the divisor's sign. */
function floorDivision(a: Expr, b: Expr): [Expr, Expr] {
  const isFloat = a.type === 'float32';
  const remainder = a.mod(b);
  const signsDiffer = isFloat ? remainder.less(0).xor(b.less(0)) : remainder.xor(b).less(0);
  const isOver = remainder.notEqual(0).and(signsDiffer);
  return [
    isFloat ? math.floor(a.div(b)) : a.div(b).sub(isOver.as('int32')),
    select(isOver, remainder.add(b), remainder),
  ];
}

function power(base: Expr, exponent: Expr): Expr {
  const count = exponent.value;
  if (count !== undefined && Number.isInteger(count) && count >= 0 && count <= 8) {
    return Array.from({ length: count }).reduce<Expr>(
      (all) => all.mul(base),
      constant(1, base.type),
    );
  }
  return math.pow(base.as('float32'), exponent.as('float32'));
}

export function cast(x: Node, dtype: DType): Node {
  return x.dtype === dtype ? x : map('Cast', dtype, [x], (value) => value.as(dtype));
}

/** Integers if all the nodes hold integers or booleans, and floats otherwise. */
export function asNumbers(nodes: readonly Node[]): Node[] {
  const dtype = nodes.some((it) => it.dtype === 'float32') ? 'float32' : 'int32';
  return nodes.map((it) => cast(it, dtype));
}

export const elementwiseOperations: Operations = {
  Add: numeric((a, b) => a.add(b)),
  AddN: numeric((...terms) => terms.reduce((a, b) => a.add(b))),
  Sub: numeric((a, b) => a.sub(b)),
  Multiply: numeric((a, b) => a.mul(b)),
  RealDiv: real((a, b) => a.div(b)),
  FloorDiv: elementwise((a, b) => floorDivision(a, b)[0], 'int32', true),
  Mod: elementwise((a, b) => floorDivision(a, b)[1], undefined, true),
  Pow: elementwise(power, undefined, true),
  Maximum: numeric((a, b) => a.max(b)),
  Minimum: numeric((a, b) => a.min(b)),
  SquaredDifference: numeric((a, b) => a.sub(b).mul(a.sub(b))),
  BitwiseAnd: numeric((a, b) => a.and(b)),

  Neg: numeric((x) => x.neg()),
  Abs: numeric((x) => x.abs()),
  Sign: numeric(sign),
  Square: numeric((x) => x.mul(x)),
  Floor: rounding(math.floor),
  Ceil: rounding((x) => math.floor(x.neg()).neg()),
  Round: rounding(math.round),
  Reciprocal: real(reciprocal),
  Sqrt: real(math.sqrt),
  Rsqrt: real((x) => reciprocal(math.sqrt(x))),
  Exp: real(math.exp),
  Expm1: real(math.expm1),
  Log: real(math.log),
  Log1p: real(math.log1p),
  Sin: real(math.sin),
  Cos: real(math.cos),
  Tan: real((x) => math.sin(x).div(math.cos(x))),
  Asin: real((x) => math.atan2(x, complement(x))),
  Acos: real((x) => math.atan2(complement(x), x)),
  Atan: real((x) => math.atan2(x, 1)),
  Sinh: real((x) => math.expm1(x).sub(math.expm1(x.neg())).mul(0.5)),
  Cosh: real((x) => math.exp(x).add(math.exp(x.neg())).mul(0.5)),
  Atanh: real((x) => math.log1p(x).sub(math.log1p(x.neg())).mul(0.5)),
  Atan2: real(math.atan2),
  Erf: real(erf),

  Tanh: real(math.tanh),
  Sigmoid: real((x) => reciprocal(math.exp(x.neg()).add(1))),
  Softplus: real((x) => x.max(0).add(math.log1p(math.exp(x.abs().neg())))),
  Relu: numeric((x) => x.max(0)),
  Relu6: numeric((x) => x.max(0).min(6)),
  Prelu: numeric(leaky),
  LeakyRelu: (call: Call<tf.LeakyReluAttrs>) =>
    numeric((x) => leaky(x, call.attributes.alpha))(call),
  Elu: real((x) => elu(x, 1)),
  EluGrad: numeric((dy, y) => select(y.less(0), dy.mul(y.add(1)), dy)),
  Selu: real((x) => {
    const { SELU_SCALE, SELU_SCALEALPHA } = tf.backend_util;
    return elu(x, SELU_SCALEALPHA / SELU_SCALE).mul(SELU_SCALE);
  }),
  Step: (call: Call<tf.StepAttrs>) =>
    numeric((x) => select(x.greater(0), 1, select(x.equal(x), call.attributes.alpha, x)))(call),
  ClipByValue: (call: Call<tf.ClipByValueAttrs>) =>
    numeric((x) => x.max(call.attributes.clipValueMin).min(call.attributes.clipValueMax))(call),

  FusedBatchNorm: ({ name, inputs, attributes }: Call<tf.FusedBatchNormAttrs>) => {
    const {
      x,
      mean,
      variance,
      scale = filled([], 'float32', 1),
      offset = filled([], 'float32', 0),
    } = inputs;
    const { varianceEpsilon = 1e-3 } = attributes;
    const gain = map(
      name,
      'float32',
      [scale, variance],
      (a, b) => a.div(math.sqrt(b.add(varianceEpsilon))),
      true,
    );
    return map(name, 'float32', [x, mean, gain, offset], (it, centre, by, shift) =>
      it.sub(centre).mul(by).add(shift),
    );
  },

  Equal: test((a, b) => a.equal(b)),
  NotEqual: test((a, b) => a.notEqual(b)),
  Less: test((a, b) => a.less(b)),
  LessEqual: test((a, b) => a.lessEqual(b)),
  Greater: test((a, b) => a.greater(b)),
  GreaterEqual: test((a, b) => a.greaterEqual(b)),
  IsNan: test((x) => x.notEqual(x)),
  IsInf: test((x) => x.as('float32').abs().equal(Infinity)),
  IsFinite: test((x) => x.as('float32').abs().less(Infinity)),
  LogicalAnd: elementwise((a, b) => a.and(b)),
  LogicalOr: elementwise((a, b) => a.or(b)),
  LogicalNot: elementwise((x) => x.not()),
  Select: ({ name, inputs: { condition, t, e } }) => {
    const dtype = t.dtype === 'float32' || e.dtype === 'bool' ? t.dtype : e.dtype;
    return map(name, dtype, [condition, cast(t, dtype), cast(e, dtype)], select);
  },
  Cast: ({ inputs, attributes }: Call<tf.CastAttrs>) =>
    cast(inputs.x, supportedType(attributes.dtype)),
};
