/** What a report needs of a study. A user's own is kept as data, so that drawing runs no code. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf, groupsOf, homeFolder } from '@siglab/core';
import type { Study } from '@siglab/experiments';
import {
  figureSchema,
  metricSchema,
  readVersioned,
  type StudySource,
  writeVersioned,
} from '@siglab/tracking';
import { z } from 'zod';

const descriptionSchema = z.object({
  name: z.string(),
  title: z.string(),
  metrics: z.record(z.string(), metricSchema),
  curves: z.array(figureSchema),
});
export type Description = z.infer<typeof descriptionSchema>;

/** Where a user's studies are kept, bundled and described. */
export const studiesFolder = () => join(homeFolder(), 'studies');

const pathOf = ({ hash }: StudySource) =>
  join(studiesFolder(), `${digestOf(hash).slice(0, 20)}.json`);

/** A table's other figures are drawn from its own rows. */
export function descriptionOf({ name, title, metrics, tables }: Study): Description {
  const figures = Object.values(tables).flatMap(({ figures = [] }) => figures);
  const curves = figures.filter((figure) => figure.kind === 'curves');
  return {
    name,
    title,
    metrics,
    curves: groupsOf(curves, ({ history }) => history).map(([first]) => first),
  };
}

export function keepDescription(study: Study, source: StudySource): void {
  writeVersioned(pathOf(source), descriptionOf(study));
}

export function findDescription(source: StudySource): Description | undefined {
  return existsSync(pathOf(source)) ? readVersioned(pathOf(source), descriptionSchema) : undefined;
}
