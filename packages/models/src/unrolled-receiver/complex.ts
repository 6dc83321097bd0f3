import { tf } from '@siglab/nn';

type Real = tf.Tensor | number;

/** A complex tensor as two real ones, since TensorFlow.js's own has no gradients. */
export class Complex {
  constructor(
    readonly re: tf.Tensor,
    readonly im: tf.Tensor,
  ) {}

  /** exp(j · radians) */
  static turn(radians: tf.Tensor): Complex {
    return new Complex(radians.cos(), radians.sin());
  }

  /** A constant table of exp(j · radians(row, column)). */
  static table(rows: number, columns: number, radians: (row: number, column: number) => number) {
    const [re, im] = [Math.cos, Math.sin].map((part) =>
      table(rows, columns, (row, column) => part(radians(row, column))),
    );
    return new Complex(re, im);
  }

  /** Applies a real linear map. */
  map(linear: (part: tf.Tensor) => tf.Tensor): Complex {
    return new Complex(linear(this.re), linear(this.im));
  }

  add({ re, im }: Complex): Complex {
    return new Complex(this.re.add(re), this.im.add(im));
  }

  sub({ re, im }: Complex): Complex {
    return new Complex(this.re.sub(re), this.im.sub(im));
  }

  scale(factor: Real): Complex {
    return this.map((part) => part.mul(factor));
  }

  mul(other: Complex): Complex {
    return this.product(other, tf.mul);
  }

  /** Along the last axis, by a matrix. */
  matMul(matrix: Complex): Complex {
    const { shape } = this.re;
    return this.map((part) => part.reshape([-1, matrix.re.shape[0]]))
      .product(matrix, tf.matMul)
      .map((part) => part.reshape(shape.with(-1, -1)));
  }

  conjugate(): Complex {
    return new Complex(this.re, this.im.neg());
  }

  sum(axis: number | number[], keepAxes = false): Complex {
    return this.map((part) => part.sum(axis, keepAxes));
  }

  expand(axis: number): Complex {
    return this.map((part) => part.expandDims(axis));
  }

  unstack(axis: number): Complex[] {
    const parts = tf.unstack(this.im, axis);
    return tf.unstack(this.re, axis).map((re, at) => new Complex(re, parts[at]));
  }

  power(): tf.Tensor {
    return this.re.square().add(this.im.square());
  }

  /** The offset keeps the gradient finite at zero. */
  angle(): tf.Tensor {
    return tf.atan2(this.im, this.re.add(1e-9));
  }

  private product({ re, im }: Complex, times: (a: tf.Tensor, b: tf.Tensor) => tf.Tensor) {
    return new Complex(
      times(this.re, re).sub(times(this.im, im)),
      times(this.re, im).add(times(this.im, re)),
    );
  }
}

/** A constant matrix. */
export function table(
  rows: number,
  columns: number,
  value: (row: number, column: number) => number,
) {
  const values = new Float32Array(rows * columns);
  return tf.tensor2d(
    values.map((_, at) => value(Math.floor(at / columns), at % columns)),
    [rows, columns],
  );
}
