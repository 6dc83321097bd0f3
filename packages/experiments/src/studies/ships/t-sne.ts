/** Exact t-SNE (van der Maaten and Hinton, 2008), for some hundreds of points. */
import type { Random } from '@siglab/core';

const iterations = 400;
/** At first the attractions are exaggerated, so that clusters form before they spread. */
const early = { iterations: 100, exaggeration: 12, momentum: 0.5 };
const late = { exaggeration: 1, momentum: 0.8 };

/** x and y of each point in turn. */
export function tSne(points: Float32Array[], random: Random, perplexity = 30): Float64Array {
  const count = points.length;
  const affinities = affinitiesOf(points, Math.min(perplexity, (count - 1) / 3));
  const map = new Float64Array(2 * count).map(() => 1e-4 * random.normal());
  const velocity = new Float64Array(2 * count);
  for (let iteration = 0; iteration < iterations && count > 1; iteration++) {
    const { exaggeration, momentum } = iteration < early.iterations ? early : late;
    const rate = count / exaggeration;
    const { attraction, repulsion, total } = forcesOn(map, affinities);
    for (let at = 0; at < map.length; at++) {
      const gradient = exaggeration * attraction[at] - repulsion[at] / total;
      map[at] += velocity[at] = momentum * velocity[at] - rate * gradient;
    }
  }
  return map;
}

/** The two terms of eq. 5, and the sum that normalises the second. */
function forcesOn(map: Float64Array, affinities: Float64Array[]) {
  const [attraction, repulsion] = [new Float64Array(map.length), new Float64Array(map.length)];
  let total = 0;
  for (let i = 0; i < affinities.length; i++) {
    for (let j = 0; j < i; j++) {
      const dx = map[2 * i] - map[2 * j];
      const dy = map[2 * i + 1] - map[2 * j + 1];
      const nearness = 1 / (1 + dx * dx + dy * dy);
      addOpposed(attraction, i, j, affinities[i][j] * nearness, dx, dy);
      addOpposed(repulsion, i, j, nearness * nearness, dx, dy);
      total += 2 * nearness;
    }
  }
  return { attraction, repulsion, total };
}

function addOpposed(forces: Float64Array, i: number, j: number, by: number, x: number, y: number) {
  forces[2 * i] += by * x;
  forces[2 * i + 1] += by * y;
  forces[2 * j] -= by * x;
  forces[2 * j + 1] -= by * y;
}

/** Symmetric, and summing to 1. */
function affinitiesOf(points: Float32Array[], perplexity: number): Float64Array[] {
  const conditional = points.map((point, i) => {
    const distances = Float64Array.from(points, (other, j) =>
      i === j ? Infinity : point.reduce((sum, value, at) => sum + (value - other[at]) ** 2, 0),
    );
    return neighbourhood(distances, perplexity);
  });
  return conditional.map((row, i) => row.map((p, j) => (p + conditional[j][i]) / (2 * row.length)));
}

/** Eq. 1, with the width that gives the perplexity, found by bisection. */
function neighbourhood(squaredDistances: Float64Array, perplexity: number): Float64Array {
  const nearest = Math.min(...squaredDistances);
  const chances = (logPrecision: number) => {
    const precision = Math.exp(logPrecision);
    const weights = squaredDistances.map((squared) => Math.exp((nearest - squared) * precision));
    const total = weights.reduce((a, b) => a + b);
    return weights.map((weight) => weight / total);
  };
  let [low, high] = [-30, 30];
  while (high - low > 0.01) {
    const middle = (low + high) / 2;
    const entropy = chances(middle).reduce((sum, p) => (p > 0 ? sum - p * Math.log(p) : sum), 0);
    if (entropy > Math.log(perplexity)) low = middle;
    else high = middle;
  }
  return chances(low);
}
