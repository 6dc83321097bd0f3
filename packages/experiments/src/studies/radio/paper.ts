import type { Study } from '../../study.ts';

export const paper: Study['paper'] = {
  citation: 'Ma, Zheng, Yu, Zhou and Chen (2022), IET Signal Processing, doi:10.1049/sil2.12173',
  departures: [
    {
      what: 'Every size, both protocols and the settings of every baseline are ours, and no published score is shown.',
      why: 'Our copy of the paper ends where its experiments begin.',
    },
    {
      what: "The decoder's output has no ReLU (eq. 12).",
      why: 'It could not give a signed signal.',
    },
    {
      what: 'The pulse is a root-raised-cosine, and no low-pass filter comes before a network.',
      why: "With the matched filter it makes the paper's raised cosine. The low-pass filter's shape is not in our copy.",
    },
    {
      what: 'Every kernel but the 1×1 is 3 wide across I and Q.',
      why: 'Otherwise I and Q hardly meet.',
    },
    {
      what: 'The position term is a mean over the channels, where eq. 10 has a sum.',
      why: 'The functions are the same, and the sum stalls wide networks.',
    },
    {
      what: 'The GRU draws waveforms, and Conv-TasNet and DPRNN are far smaller than for speech.',
      why: 'So all the networks have one loss, one receiver and about one size.',
    },
    {
      what: 'SIC, PSP and the particle filter are told the channel.',
      why: 'A network that is trained on the fixed protocol has learnt it too.',
    },
    {
      what: 'Outside the paper profile, training has a higher rate, a cosine schedule, weight decay and clipping.',
      why: 'Those profiles have seconds for each network.',
    },
  ],
};
