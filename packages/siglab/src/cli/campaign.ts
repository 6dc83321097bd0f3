import type { ExecutorOptions, Kind, Preview } from '@siglab/experiments';
import { aligned, failuresOf, omissionsOf, toDocument, toText } from '@siglab/reports';
import { formatSettings } from '@siglab/tracking';
import { conduct, preview } from '../campaigns.ts';
import { type SpecFlags, userSpec } from './campaign-spec.ts';
import { duration, secondsIn } from './durations.ts';
import { type OutputFlags, print } from './output.ts';
import { supervise } from './supervise.ts';

interface Flags extends OutputFlags, SpecFlags, ExecutorOptions {
  dryRun?: boolean;
  timeLimit?: string;
}

const mostTrialsListed = 200;

/** `reproduce`, `ablate`, `sweep` and `cv`. */
export async function runCampaignCommand(kind: Kind, flags: Flags): Promise<void> {
  const { studies, spec } = userSpec(kind, flags);
  const { leaveOut, over, timeLimit, ...others } = flags;
  const options = { ...others, ...spec, timeLimitSeconds: secondsIn(timeLimit) };
  if (flags.dryRun) {
    const previewed = await supervise(({ signal }) =>
      preview(kind, studies, { ...options, signal }),
    );
    return print(flags, previewed, [...trialLines(previewed), '', outlookOf(previewed)].join('\n'));
  }

  const { report, ...results } = await supervise(async (watch) => {
    if (spec.profile === 'paper') {
      watch.monitor.notify('Timing a few trials, to say how long all will take.');
      watch.monitor.notify(outlookOf(await preview(kind, studies, { ...options, ...watch })));
    }
    return conduct(kind, studies, { ...options, ...watch });
  });
  const document = toDocument(results);
  print(flags, { report, ...document }, `\n${toText(results)}\n\nReport: ${report}`);

  // The text has these in its tables, where someone who pipes the JSON away would miss them.
  const notes = new Set(document.tables.flatMap(({ dataNotes }) => dataNotes));
  if (flags.json) for (const note of [...notes, ...omissionsOf(results)]) console.error(note);
  if (results.status === 'paused') console.error('siglab: Paused at the time limit.');

  const failures = results.tables.flatMap(failuresOf);
  if (failures.length > 0) {
    throw new Error(`${failures.length} of the trials failed. The tables say which, and why.`);
  }
}

function trialLines({ trials }: Preview): string[] {
  const lines = trials
    .slice(0, mostTrialsListed)
    .map(({ state, label, settings = {} }) => [state, label, formatSettings(settings)]);
  const more = trials.length - lines.length;
  return [...aligned({ names: 3, lines }), ...(more > 0 ? [`  --json lists ${more} more.`] : [])];
}

function outlookOf({ trials, estimate: { seconds, isLowerBound, basis } }: Preview): string {
  const count = (...states: string[]) =>
    trials.filter(({ state }) => states.includes(state)).length;
  const later = count('later') > 0 ? `, of which ${count('later')} depend on earlier scores` : '';
  const counts = `Trials: ${count('done', 'failed')} stored and ${count('to do', 'later')} to run${later}.`;
  if (basis.length === 0) return counts;
  const time = `${isLowerBound ? 'at least' : 'about'} ${duration(seconds)}`;
  const caveat = isLowerBound ? ' Later stages of some trials could not be timed.' : '';
  return `${counts} That will take ${time}, judging by ${basis.join(' and ')}.${caveat}`;
}
