/** A survey's sources and receivers, tied to the nodes of its grid. */
import { checkSurvey } from './checks.ts';
import type { Layout } from './forward.ts';
import { type Grid, gridOf } from './grid.ts';
import { type Patch, patchAround } from './interpolation.ts';
import { lanesOf, quantities, type Tap } from './probes.ts';
import type { Component, ElasticSurvey } from './survey.ts';

/** Where one component is read or driven, in each shot. */
export interface Placement {
  readonly patches: readonly (readonly Patch[])[];
  lanes(): { byShot: Tap[][][]; shape: number[] };
}

function placementOf(
  survey: ElasticSurvey,
  grid: Grid,
  kind: 'sources' | 'receivers',
  component: Component,
): Placement {
  const [field] = quantities[component].fields;
  const patches = survey.shots.map((shot) =>
    shot[kind].map((point) => patchAround(point, field, grid, survey.spacingMetres)),
  );
  let lanes: ReturnType<Placement['lanes']> | undefined;
  const deal = () => {
    const byShot = patches.map((it) => lanesOf(it, grid));
    const longest = (lists: readonly unknown[][]) =>
      lists.reduce((most, { length }) => Math.max(most, length), 1);
    return { byShot, shape: [longest(byShot), longest(byShot.flat())] };
  };
  return { patches, lanes: () => (lanes ??= deal()) };
}

export interface Geometry {
  readonly survey: ElasticSurvey;
  readonly grid: Grid;
  readonly layout: Omit<Layout, 'shots' | 'steps'>;
  readonly sources: Placement;
  readonly receivers: readonly Placement[];
}

const drivenBy = { explosion: 'pressure', 'force-x': 'vx', 'force-z': 'vz' } as const;

export function geometryOf(survey: ElasticSurvey): Geometry {
  checkSurvey(survey);
  const { components, steps: samples } = survey;
  const [grid, source, [shot]] = [gridOf(survey), drivenBy[survey.sourceKind], survey.shots];
  const sources = placementOf(survey, grid, 'sources', source);
  const layout = {
    samples,
    source,
    sources: shot.sources.length,
    sourceLanes: sources.lanes().shape,
    components,
    receivers: shot.receivers.length,
  };
  const receivers = components.map((it) => placementOf(survey, grid, 'receivers', it));
  return { survey, grid, layout, sources, receivers };
}
