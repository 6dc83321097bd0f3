/** What must hold before any wave is sent. */
import { BadInputError, sizeOf } from '@siglab/core';
import { defaults, stableStepSeconds } from './grid.ts';
import { patchSide } from './interpolation.ts';
import { components, type ElasticModel, type ElasticSurvey, type Field } from './survey.ts';
import { orders, sourceKinds } from './survey.ts';

const shown = (value: number) => Number(value.toPrecision(4));

function refuseUnless(holds: boolean, message: () => string): void {
  if (!holds) throw new BadInputError(message());
}

function checkChoice<Value>(name: string, value: Value, choices: readonly Value[]): void {
  refuseUnless(
    choices.includes(value),
    () => `${name} is ${JSON.stringify(value)}. Use ${choices.join(', ')}.`,
  );
}

export function checkSurvey(survey: ElasticSurvey): void {
  const { order = defaults.order, boundaryCells = defaults.boundaryCells, shots } = survey;
  const counts = {
    rows: [survey.rows, survey.freeSurface ? patchSide : 2],
    columns: [survey.columns, 2],
    steps: [survey.steps, 1],
    'boundary cells': [boundaryCells, patchSide - 2],
    shots: [shots.length, 1],
    components: [survey.components.length, 1],
  };
  for (const [name, [count, least]] of Object.entries(counts)) {
    refuseUnless(
      Number.isInteger(count) && count >= least,
      () => `The number of ${name} is ${count}. Use a whole number from ${least}.`,
    );
  }
  for (const key of ['spacingMetres', 'stepSeconds', 'frequencyHz', 'highestVp'] as const) {
    refuseUnless(
      survey[key] > 0 && survey[key] < Infinity,
      () => `${key} is ${survey[key]}. Use a number above 0.`,
    );
  }
  checkChoice('The order', order, orders);
  checkChoice('sourceKind', survey.sourceKind, sourceKinds);
  for (const component of survey.components) checkChoice('A component', component, components);
  checkPoints(survey, 'source');
  checkPoints(survey, 'receiver');
}

function checkPoints(survey: ElasticSurvey, kind: 'source' | 'receiver'): void {
  const { spacingMetres } = survey;
  const [width, depth] = [survey.columns, survey.rows].map((it) => (it - 1) * spacingMetres);
  const isWithin = (metres: number, most: number) => metres >= 0 && metres <= most * (1 + 1e-9);
  const lists = survey.shots.map((shot) => shot[`${kind}s`]);
  lists.forEach((points, shot) => {
    refuseUnless(
      points.length > 0 && points.length === lists[0].length,
      () =>
        `Shot ${shot + 1} has ${points.length} ${kind}s. Give every shot the same number, and at least one.`,
    );
    points.forEach(({ xMetres, zMetres }, i) =>
      refuseUnless(
        isWithin(xMetres, width) && isWithin(zMetres, depth),
        () =>
          `Shot ${shot + 1}'s ${kind} ${i + 1}, at x = ${xMetres} m and z = ${zMetres} m, is outside ` +
          `the grid, which spans x = 0 to ${shown(width)} m and z = 0 to ${shown(depth)} m. Move it inside.`,
      ),
    );
  });
}

export function checkModel(model: ElasticModel, survey: ElasticSurvey): void {
  const { rows, columns, spacingMetres, stepSeconds } = survey;
  for (const name of ['vp', 'vs', 'density'] as const) {
    refuseUnless(name in model, () => `The model has no ${name}. Give vp, vs and density.`);
    const { shape, values } = model[name];
    refuseUnless(
      shape.join() === `${rows},${columns}` && values.length === rows * columns,
      () => `${name} is ${shape.join(' × ')}, and the grid is ${rows} rows × ${columns} columns.`,
    );
  }
  const [vp, vs, density] = [model.vp.values, model.vs.values, model.density.values];
  let highest = 0;
  for (let i = 0; i < vp.length; i++) {
    if (vp[i] > highest) highest = vp[i];
    if (vs[i] >= 0 && vs[i] < vp[i] && density[i] > 0 && vp[i] + density[i] < Infinity) continue;
    const [x, z] = [i % columns, Math.floor(i / columns)].map((it) => it * spacingMetres);
    throw new BadInputError(
      `At x = ${shown(x)} m and z = ${shown(z)} m, Vs = ${shown(vs[i])} m/s, Vp = ${shown(vp[i])} m/s and ` +
        `the density is ${shown(density[i])} kg/m³. ` +
        (vs[i] >= vp[i] && vp[i] > 0
          ? 'Vs must be below Vp. Are the two swapped?'
          : 'Vp and the density must be finite and above 0, and Vs must be 0 or more.'),
    );
  }
  const limit = stableStepSeconds(highest, spacingMetres, survey.order);
  refuseUnless(
    stepSeconds <= limit,
    () =>
      `dt = ${shown(stepSeconds * 1000)} ms is unstable for Vp = ${shown(highest)} m/s on a ` +
      `${shown(spacingMetres)} m grid (limit ${shown(limit * 1000)} ms). Lower dt.`,
  );
}

export function checkWavelets({ shape, values }: Field, { shots, steps }: ElasticSurvey): void {
  const full = [shots.length, shots[0].sources.length, steps];
  refuseUnless(
    [`${steps}`, full.join()].includes(shape.join()) && values.length === sizeOf(shape),
    () => `The wavelets are [${shape.join(', ')}]. Give [${steps}] or [${full.join(', ')}].`,
  );
  refuseUnless(values.every(Number.isFinite), () => 'A wavelet holds a NaN or an infinity.');
}
