import { Chain } from '../kernels/chain.ts';
import { programsOf } from '../kernels/programs.ts';
import { pulseSpan } from './pulse.ts';

const symbolsInRun = 128;
const levelsInRun = symbolsInRun + pulseSpan - 1;

const shaperFor = programsOf('pulse shaping', (samplesPerSymbol: number) => {
  const chain = new Chain(1, 'float64');
  const [levels, taps] = [
    chain.buffer([2, levelsInRun]),
    chain.buffer([samplesPerSymbol, pulseSpan]),
  ];
  const samples = chain.buffer([symbolsInRun, samplesPerSymbol, 2], 'float32');
  chain.each('shape', [samplesPerSymbol, symbolsInRun], (row, phase, symbol) => {
    for (const part of [0, 1]) {
      const terms = Array.from({ length: pulseSpan }, (_, tap) =>
        taps.at(row, phase, tap).mul(levels.at(row, part, symbol.add(tap))),
      );
      samples.set([row, symbol, phase, part], terms.reduce((a, b) => a.add(b)).as('float32'));
    }
  });
  return { chain, buffers: { levels, taps, samples } };
});

/** Fills `signal`, [samples, 2], with a pulse for each symbol's point. `taps` are `polyphaseTaps`. */
export function shapePulses(
  symbols: Int32Array,
  points: Float32Array,
  taps: Float64Array,
  signal: Float32Array,
): void {
  const samplesPerSymbol = taps.length / pulseSpan;
  const program = shaperFor(samplesPerSymbol, { threads: 1 });
  program.view('taps').set(taps);
  for (let first = 0; 2 * samplesPerSymbol * first < signal.length; first += symbolsInRun) {
    const levels = program.view('levels');
    for (let at = 0; at < levelsInRun && first + at < symbols.length; at++) {
      levels[at] = points[2 * symbols[first + at]];
      levels[levelsInRun + at] = points[2 * symbols[first + at] + 1];
    }
    program.run();
    const rest = signal.subarray(2 * samplesPerSymbol * first);
    rest.set(program.view('samples').subarray(0, rest.length));
  }
}
