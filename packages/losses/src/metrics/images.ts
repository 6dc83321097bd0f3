// Images here are row-major, black 0 and white 1.

/** Peak signal-to-noise ratio. A perfect estimate scores 100 dB, so that it can be averaged. */
export function psnrDb(estimate: Float32Array, target: Float32Array): number {
  const squaredError = target.reduce((sum, value, at) => sum + (estimate[at] - value) ** 2, 0);
  return Math.min(100, -10 * Math.log10(squaredError / target.length));
}

const side = 7;
const [c1, c2] = [0.01 ** 2, 0.03 ** 2];

/** Wang et al.'s structural similarity, as scikit-image has it: the mean over 7 × 7 windows. */
export function ssim(estimate: Float32Array, target: Float32Array, width: number): number {
  const [rows, columns] = [target.length / width - side + 1, width - side + 1];
  let total = 0;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      total += windowSimilarity(estimate, target, row * width + column, width);
    }
  }
  return total / (rows * columns);
}

function windowSimilarity(x: Float32Array, y: Float32Array, corner: number, width: number) {
  let [sumX, sumY, squares, products] = [0, 0, 0, 0];
  for (let start = corner; start < corner + side * width; start += width) {
    for (let at = start; at < start + side; at++) {
      sumX += x[at];
      sumY += y[at];
      squares += x[at] * x[at] + y[at] * y[at];
      products += x[at] * y[at];
    }
  }
  const count = side * side;
  const meanProduct = (sumX * sumY) / count ** 2;
  const meanSquares = (sumX * sumX + sumY * sumY) / count ** 2;
  const covariance = (products - count * meanProduct) / (count - 1);
  const variances = (squares - count * meanSquares) / (count - 1);
  return ((2 * meanProduct + c1) * (2 * covariance + c2)) / ((meanSquares + c1) * (variances + c2));
}
