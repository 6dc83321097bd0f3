import { type Expr, type Operand, polynomial } from '@siglab/compute';

/** A complex value inside a kernel. */
export class Complex {
  constructor(
    readonly re: Expr,
    readonly im: Expr,
  ) {}

  add({ re, im }: Complex): Complex {
    return new Complex(this.re.add(re), this.im.add(im));
  }
  sub({ re, im }: Complex): Complex {
    return new Complex(this.re.sub(re), this.im.sub(im));
  }
  mul({ re, im }: { re: Operand; im: Operand }): Complex {
    const [a, b] = [this.re, this.im];
    return new Complex(a.mul(re).sub(b.mul(im)), a.mul(im).add(b.mul(re)));
  }
  scale(factor: Operand): Complex {
    return new Complex(this.re.mul(factor), this.im.mul(factor));
  }
  conjugate(): Complex {
    return new Complex(this.re, this.im.neg());
  }
  timesMinusI(): Complex {
    return new Complex(this.im, this.re.neg());
  }
  power(): Expr {
    return this.re.mul(this.re).add(this.im.mul(this.im));
  }
}

/** A share of a turn as an int32, so that its whole multiples wrap round exactly. */
export const phaseOf = (turns: number) => Math.round((turns % 1) * 2 ** 32) | 0;

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
const series = (first: number) =>
  Array.from({ length: 7 }, (_, i) => (-1) ** i / factorial(first + 2 * i));

/** The point of the unit circle at a `phaseOf`, in float32, from Taylor's series for half of it. */
export function phasor(phase: Expr): Complex {
  const half = phase.as('float32').mul(Math.PI / 2 ** 32);
  const square = half.mul(half);
  const [cos, sin] = [polynomial(square, series(0)), polynomial(square, series(1)).mul(half)];
  return new Complex(cos.sub(sin).mul(cos.add(sin)), cos.mul(sin).mul(2));
}
