import { medianOf } from '@siglab/dsp';
import { blurred, mapped } from '../fields.ts';
import type { ElasticModel } from '../propagator/survey.ts';
import type { Layering } from './layering.ts';
import type { InversionSettings } from './settings.ts';
import { joined, type Unknowns } from './unknowns.ts';

export interface Surroundings {
  readonly unknowns: Unknowns;
  readonly model: ElasticModel;
  readonly layering: Layering;
  readonly wavelengthCells: number;
  /** `Band.probe`, for the unknowns. Without it, all cells count as equally lit. */
  readonly probe?: Float32Array;
}

/**
 * The covariance that updates are expected to have: smooth along the layers, with Vs following Vp,
 * and larger where the waves are weak.
 */
export function preconditioner(
  { unknowns, model, layering, wavelengthCells, probe }: Surroundings,
  { coupling, smoothAlong, smoothAcross }: InversionSettings,
): (gradient: Float32Array) => Float32Array {
  const ratioPerVp = unknowns.trendAt(model).map((trend) => coupling * trend - 1);
  const alongTrend = (gradient: Float32Array) => {
    const [byVp, byRatio] = unknowns.split(gradient);
    return mapped(byVp, (value, at) => value + ratioPerVp[at] * byRatio.values[at]);
  };
  const gains =
    probe &&
    gainsFor(
      blurred(
        mapped(alongTrend(probe), (it) => it * it),
        5,
      ).values,
    );
  const gained = (values: Float32Array) =>
    gains ? values.map((it, at) => it * gains[at]) : values;
  const cells = { along: smoothAlong * wavelengthCells, across: smoothAcross * wavelengthCells };
  const smooth = (values: Float32Array) => gained(layering.smooth(gained(values), cells));

  return (gradient) => {
    const vp = smooth(alongTrend(gradient).values);
    const free = smooth(unknowns.split(gradient)[1].values);
    const ratio = free.map((it, at) => (1 - coupling ** 2) * it + ratioPerVp[at] * vp[at]);
    return joined(vp, ratio);
  };
}

/** Half the correction, in decibels. The whole of it would send the darkest cells to their bounds. */
function gainsFor(illumination: Float32Array): Float32Array {
  const typical = medianOf(illumination.filter(Boolean)) || 1;
  return illumination.map((light) => (light / typical + 0.05) ** -0.25);
}
