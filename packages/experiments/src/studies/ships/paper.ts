import type { Paper } from '@siglab/tracking';

const unseen = 'The captions name it, and do not define it.';

export const shipsPaper: Paper = {
  citation:
    'Yu, Yan, Mao, Sui and Jiang, "Modulation Feature Enhancement with a Multi-Stage Attention Network for Underwater Acoustic Target Recognition", arXiv:2605.16304',
  departures: [
    {
      what: 'Every size and budget is ours, and no published score is shown.',
      why: "We have seen only the paper's abstract and figure captions.",
    },
    {
      what: 'The default data is a generated fleet.',
      why: 'ShipsEar comes from its authors on request. Set data to its folder to use it.',
    },
    {
      what: 'Folds are split by vessel.',
      why: "The paper's split is unknown to us, and any finer one leaks.",
    },
    {
      what: "The fused feature stacks each mode's envelope spectrum and 3/2-D spectrum as channels.",
      why: unseen,
    },
    {
      what: 'R-CISAM, MS-SFSAM and channel attention follow the three modules in that order. MS-SFSAM fuses its scales and channels into one weight for each bin.',
      why: 'The captions give neither the order nor the form of the fusion.',
    },
    {
      what: 'ACBFL is −w (1 − q p)^γ log p, with class weights w in proportion to (1 − β) / (1 − βⁿ).',
      why: `${unseen} This form contains focal loss and cross-entropy.`,
    },
    {
      what: 'The exponentially weighted loss (Dong et al., 2021) and the trigonometric loss (Ma et al., 2022) are not compared.',
      why: 'We could not get their equations, and a guess should not carry their names.',
    },
  ],
};
