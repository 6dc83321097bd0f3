import type { Paper } from '@siglab/tracking';

export const paper: Paper = {
  citation: '"Signal Separation Based on Knowledge Representation", section 4.3',
  departures: [
    {
      what: 'A mixture gets the pair of exemplars whose sum is closest to it.',
      why: 'Eq. 11 chooses them by their likeness to the true sources, which a user does not have.',
    },
    {
      what: 'The metrics, the weights λ, a, b and c, the layers and the training are ours.',
      why: 'The paper shows pictures, and gives none of them.',
    },
    {
      what: 'The branches share one encoder, and have 32 and 64 channels only in the `paper` profile.',
      why: 'It trains in minutes on a laptop.',
    },
  ],
};
