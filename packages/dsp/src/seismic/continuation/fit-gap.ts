/** Fits one gap so that the waves from the traces above it meet those from the traces below. */
import { type Beliefs, beliefSize } from './beliefs.ts';
import { variancesRatio } from './fit-receiver.ts';
import type { Slice } from './smoother.ts';
import { sparseStep, within } from './sparse-step.ts';
import type { Gap, Rock } from './well.ts';

const names = ['delay', 'skew', 'downGrowth', 'upGrowth', 'contrast'] as const;
const n = names.length;

/** No real boundary is stronger, and the crossing stays invertible. */
export const mostContrast = 0.3;

/** For each radian travelled. Nearer to the source, its near field would pass for reflections. */
const mostSpreading = 0.05;

/** For each parameter, the change that it makes in D and in U. */
const changes = new Float64Array(4 * n);

function setChange(name: number, dRe: number, dIm: number, uRe: number, uIm: number): void {
  changes[4 * name] = dRe;
  changes[4 * name + 1] = dIm;
  changes[4 * name + 2] = uRe;
  changes[4 * name + 3] = uIm;
}

/** `waves` and `tension` are those of `fuse` at the gap's foot. `usual` is the rock around it. */
export function fitRock(
  { rock }: Gap,
  usual: Rock,
  { waves, tension }: { waves: Beliefs; tension: Beliefs },
  { comb, radian, signal }: Slice,
  reflects: boolean,
): void {
  const [curvature, slope] = [new Float64Array(n * n), new Float64Array(n)];
  for (let k = 0, at = 0; k < signal.length; k++, at += beliefSize) {
    const omega = comb.first + k * comb.step;
    const dRe = waves[at];
    const dIm = waves[at + 1];
    const uRe = waves[at + 2];
    const uIm = waves[at + 3];
    setChange(0, omega * dIm, -omega * dRe, -omega * uIm, omega * uRe);
    setChange(1, omega * dIm, -omega * dRe, omega * uIm, -omega * uRe);
    setChange(2, dRe, dIm, 0, 0);
    setChange(3, 0, 0, uRe, uIm);
    setChange(4, dRe - uRe, dIm - uIm, uRe - dRe, uIm - dIm);
    addNormalEquations(tension, at, curvature, slope);
  }
  const isFarField = Math.abs(usual.downGrowth) <= (mostSpreading * usual.delay) / radian;
  const guesses = names.map((name) => ({
    value: rock[name],
    usual: usual[name],
    unit: name === 'delay' || name === 'skew' ? radian : 1,
    range: name === 'contrast' && !(reflects && isFarField) ? 0 : 0.2,
  }));
  sparseStep(guesses, curvature, slope).forEach((value, i) => (rock[names[i]] = value));
  rock.contrast = within(rock.contrast, mostContrast);
}

/** Adds Re(JᴴWJ) and Re(JᴴW·miss) for one frequency, with J in `changes`. */
function addNormalEquations(t: Beliefs, at: number, curvature: Float64Array, slope: Float64Array) {
  const wD = t[at + 4];
  const wU = t[at + 5];
  const wRe = t[at + 6];
  const wIm = t[at + 7];
  for (let i = 0; i < n; i++) {
    const dRe = changes[4 * i];
    const dIm = changes[4 * i + 1];
    const uRe = changes[4 * i + 2];
    const uIm = changes[4 * i + 3];
    slope[i] += dRe * t[at] + dIm * t[at + 1] + uRe * t[at + 2] + uIm * t[at + 3];
    const a = wD * dRe + wRe * uRe - wIm * uIm;
    const b = wD * dIm + wRe * uIm + wIm * uRe;
    const c = wU * uRe + wRe * dRe + wIm * dIm;
    const d = wU * uIm + wRe * dIm - wIm * dRe;
    for (let j = 0; j <= i; j++) {
      curvature[j * n + i] = curvature[i * n + j] +=
        a * changes[4 * j] +
        b * changes[4 * j + 1] +
        c * changes[4 * j + 2] +
        d * changes[4 * j + 3];
    }
  }
}

/** By MacKay's rule, as for the noise. */
export function fitSlack(
  { slack }: Gap,
  tension: Beliefs,
  spectrum: Float64Array,
  least: Gap['slack'],
): void {
  for (const [wave, name] of (['down', 'up'] as const).entries()) {
    let seen = 0;
    let expected = 0;
    for (let k = 0, at = 0; k < spectrum.length; k++, at += beliefSize) {
      seen += spectrum[k] * (tension[at + 2 * wave] ** 2 + tension[at + 2 * wave + 1] ** 2);
      expected += spectrum[k] * tension[at + 4 + wave];
    }
    slack[name] = Math.max(slack[name] * variancesRatio(seen, expected), least[name]);
  }
  // Whatever disturbs U, such as a boundary, disturbs D at least as much.
  slack.down = Math.max(slack.down, slack.up);
}
