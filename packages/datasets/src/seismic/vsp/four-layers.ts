/** The knowledge paper's zero-offset VSP (Fig. 5), by finite differences. */
import { zeros } from '@siglab/core';
import { entriesOf, fieldOf } from '../fields.ts';
import { elasticPropagator, type PropagatorOptions, ricker } from '../propagator/index.ts';
import type { Layer } from './layered.ts';
import type { KnownVsp } from './random-vsp.ts';

/** The paper does not give them. Each boundary lies halfway between two rows of the grid. */
const fourLayers: Layer[] = [
  { topMetres: 0, vp: 2000, density: 2070 },
  { topMetres: 497.5, vp: 2500, density: 2190 },
  { topMetres: 997.5, vp: 3000, density: 2290 },
  { topMetres: 1497.5, vp: 3500, density: 2380 },
];
const vsOverVp = 1 / Math.sqrt(3);

export const fourLayerSurvey = {
  cells: 400,
  spacingMetres: 5,
  wellMetres: 850,
  offsetMetres: 0,
  frequencyHz: 50,
  stepSeconds: 5e-4,
  steps: 4000,
};

const layerAt = (depth: number) => fourLayers.findLastIndex(({ topMetres }) => topMetres <= depth);

export const fourLayerVp = (depthMetres: number) => fourLayers[layerAt(depthMetres)].vp;

/**
 * Vertical particle velocity, with true fields that owe nothing to any filter. The shot is repeated
 * with each layer extended to the bottom: all that is then recorded in that layer goes down. The
 * rest of the real record has come from far away, so it is nearly plane, and each trace's own
 * pressure tells its direction: U = (v − p / Z) / 2.
 */
export function fourLayerVsp(options: PropagatorOptions = {}, survey = fourLayerSurvey): KnownVsp {
  const { cells, spacingMetres, stepSeconds, steps } = survey;
  // The two rows nearest to the source hold its own singularity.
  const depthsMetres = Array.from({ length: cells - 2 }, (_, i) => (i + 2) * spacingMetres);
  const shots = shotsDownToEachLayer(survey, depthsMetres, options);
  const whole = shots[fourLayers.length - 1];
  const [up, down] = [zeros(whole.velocity.shape), zeros(whole.velocity.shape)];
  depthsMetres.forEach((depth, i) => {
    const [{ vp, density }, direct] = [fourLayers[layerAt(depth)], shots[layerAt(depth)]];
    // In two dimensions the pressure of a P wave is (λ + μ) / Vp times its particle velocity.
    const impedance = density * vp * (1 - vsOverVp ** 2);
    for (let at = i * steps; at < (i + 1) * steps; at++) {
      const velocity = whole.velocity.values[at] - direct.velocity.values[at];
      const pressure = whole.pressure.values[at] - direct.pressure.values[at];
      up.values[at] = (velocity - pressure / impedance) / 2;
      down.values[at] = whole.velocity.values[at] - up.values[at];
    }
  });
  const gather = { traces: whole.velocity, intervalSeconds: stepSeconds, depthsMetres };
  return { gather, up, down };
}

function shotsDownToEachLayer(
  { cells, wellMetres, offsetMetres, ...survey }: typeof fourLayerSurvey,
  depthsMetres: number[],
  options: PropagatorOptions,
) {
  const sources = [{ xMetres: wellMetres + offsetMetres, zMetres: 0 }];
  const receivers = depthsMetres.map((zMetres) => ({ xMetres: wellMetres, zMetres }));
  const propagator = elasticPropagator(
    {
      ...survey,
      rows: cells,
      columns: cells,
      sourceKind: 'explosion',
      shots: [{ sources, receivers }],
      components: ['vz', 'pressure'],
      highestVp: fourLayers[fourLayers.length - 1].vp,
      order: 8,
    },
    options,
  );
  const wavelet = ricker(survey.frequencyHz, survey.stepSeconds, survey.steps);
  try {
    return fourLayers.map((_, deepest) => {
      const field = (of: (layer: Layer) => number) =>
        fieldOf([cells, cells], (row) =>
          of(fourLayers[Math.min(layerAt(row * survey.spacingMetres), deepest)]),
        );
      const model = {
        vp: field(({ vp }) => vp),
        vs: field(({ vp }) => vp * vsOverVp),
        density: field(({ density }) => density),
      };
      const [velocity, pressure] = entriesOf(entriesOf(propagator.record(model, wavelet))[0]);
      return { velocity, pressure };
    });
  } finally {
    propagator.dispose();
  }
}
