import type { Paper } from '@siglab/tracking';

export const paper: Paper = {
  citation: '"Signal Separation Based on Knowledge Representation", section 4.2',
  departures: [
    {
      what: 'The window of Marmousi-II and the blur (σ = 20.3 cells) are ours, so Table 2 compares only roughly.',
      why: 'The paper names neither. These give a start close to its own.',
    },
    {
      what: "A model's SNR is the truth's variance over the MSE.",
      why: 'The paper gives no formula, and this one fits its figures.',
    },
    {
      what: 'The 10 shots are explosions 100 m apart, under an absorbing top. The separated shot is not among them.',
      why: 'The paper puts them "10 m" apart, which would cover a tenth of the window.',
    },
    {
      what: "The inversion's receivers lie along the top and down the well. The table top-receivers has the top alone.",
      why: 'The paper does not say where they are.',
    },
    {
      what: 'The density is known, and serves only to propagate waves. The table blurred-density does without.',
      why: 'The paper inverts for the velocities, and does not say what density it uses.',
    },
    {
      what: 'The observed records come from the same propagator and grid as the modelled ones, at another step and boundary width.',
      why: 'The paper also models its own records. Field records would be harder.',
    },
    {
      what: 'The row paper runs Adam on the logarithms of Vp and Vs/Vp, within bounds, and leaves out receivers at a source.',
      why: 'The paper gives no optimiser, rate or number of iterations for its inversion.',
    },
    {
      what: 'In eq. 6, Vp² is (λ + 2μ)/ρ, and the S field is the whole field less the P field.',
      why: 'As printed, it swaps two stresses and divides by zero in water.',
    },
    {
      what: 'The U-Net sees vx and vz as two channels, sampled every 4 ms. Its layers and λ are ours.',
      why: 'The paper gives only the channels, and no score for the separation.',
    },
  ],
};
