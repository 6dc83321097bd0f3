import type { Paper } from '@siglab/tracking';

export const paper: Paper = {
  citation: '"Signal Separation Based on Knowledge Representation", section 4.1',
  departures: [
    {
      what: "The four layers, the source's kind and place, and the receivers' spacing are ours.",
      why: 'The text gives only the grid, the wavelet, the well and the sampling.',
    },
    {
      what: 'The scores, the true fields, the layered models and the three other methods are ours.',
      why: 'The paper shows pictures of one gather, and gives no number for it.',
    },
    {
      what: 'Eq. 13 takes the derivative that is least in size.',
      why: 'The least signed value is not zero for a wave that follows one of the angles.',
    },
    {
      what: 'The row `repaired` adds the two terms of eq. 14, in L1. The row `paper` keeps their squared product.',
      why: 'The product is zero when one branch is silent and the other takes the whole record.',
    },
    {
      what: 'Three angles for each field are measured from the gather.',
      why: 'The paper has an expert read them off the picture, and does not list them.',
    },
    {
      what: 'The U-Net learns from a few traces at a time, each scaled to one energy and sampled at 1 or 2 ms, and has 32 and 64 channels only in the `paper` profile.',
      why: 'Each gather is trained on anew. The paper gives no λ, optimiser or budget.',
    },
  ],
};
