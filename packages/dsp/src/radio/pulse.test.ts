import { expect, test } from 'vitest';
import { rootRaisedCosine } from './pulse.ts';

// At these roll-offs the grid below lands on the times where the formula is 0/0.
test.each([0.25, 0.35, 0.5, 1])('two pulses of roll-off %f make the raised cosine', (rollOff) => {
  const sinc = (x) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
  for (const lag of [0, 0.3, 1, 1.7, 2, 3, 4]) {
    let sum = 0;
    for (let time = -200; time < 200; time += 1 / 8) {
      sum += (rootRaisedCosine(time, rollOff) * rootRaisedCosine(time - lag, rollOff)) / 8;
    }
    const taper = (Math.PI / 4) * (sinc(rollOff * lag + 0.5) + sinc(rollOff * lag - 0.5));
    expect(sum).toBeCloseTo(sinc(lag) * taper, 6);
  }
});
