import {
  describeSettings,
  mergeSettings,
  type SettingDescription,
  studies,
  type Study,
} from '@siglab/experiments';
import { loadStudy } from '../own-studies/load.ts';

/** What `list` prints of these studies, or of all. */
export async function outlineStudies(names: string[], json?: boolean): Promise<string> {
  const chosen = names.length > 0 ? await Promise.all(names.map(loadStudy)) : studies;
  const outlines = chosen.map(outline);
  return json ? JSON.stringify({ studies: outlines }, null, 2) : outlines.map(toText).join('\n\n');
}

function outline(study: Study) {
  const { name, title, metrics } = study;
  const profiles = Object.entries(study.profiles).map(([profile, { seeds, settings }]) => ({
    name: profile,
    seeds,
    settings: mergeSettings(study, settings),
  }));
  const tables = Object.entries(study.tables).map(([id, table]) => ({
    id,
    title: table.title,
    includedIn: table.includedIn ?? Object.keys(study.profiles),
    metrics: table.metrics ?? Object.keys(metrics),
    settings: table.settings,
    rows: Object.entries(table.rows).map(([row, details]) => ({ name: row, ...details })),
  }));
  return { name, title, metrics, profiles, tables, settings: describeSettings(study) };
}

function toText(study: ReturnType<typeof outline>): string {
  const { name, title, metrics, profiles, tables, settings } = study;
  const sections = {
    Tables: tables.flatMap(({ id, title, includedIn, rows }) => [
      `${id}: ${title}`,
      ...(includedIn.length < profiles.length
        ? [`    Without --table, runs in: ${includedIn.join(', ') || 'no profile'}`]
        : []),
      `    Rows: ${rows.map((row) => row.name).join(rows.some((row) => row.name.includes(',')) ? '; ' : ', ')}`,
    ]),
    Metrics: Object.entries(metrics).map(
      ([key, { label, better }]) => `${key}: ${label}; ${better} is better`,
    ),
    Profiles: profiles.flatMap(({ name, seeds, settings }) => [
      `${name}: ${seeds} ${seeds === 1 ? 'seed' : 'seeds'}`,
      ...Object.entries(settings).map(([key, value]) => `    ${key} = ${JSON.stringify(value)}`),
    ]),
    'Settings, with their defaults, which a profile or a row may change': settings.flatMap(explain),
  };
  const body = Object.entries(sections).map(([heading, lines]) =>
    [`  ${heading}`, ...lines].join('\n    '),
  );
  return [`${name}: ${title}`, ...body].join('\n\n');
}

function explain(setting: SettingDescription): string[] {
  const choices = setting.choices ? ` (one of ${setting.choices.join(', ')})` : '';
  const value = JSON.stringify(setting.default) ?? 'not set';
  const description = setting.description ? [`    ${setting.description}`] : [];
  return [`${setting.key} = ${value}${choices}`, ...description];
}
