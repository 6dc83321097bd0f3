/**
 * How a long command is made short: the quick profile, one seed, two folds, three points of a
 * search, and a tiny network that trains for a few steps. Where `reproduce` names no table, it fills
 * in the first of each study. Everything else stays as the page has it.
 */
import { studies } from '@siglab/experiments';

const fewSteps = (group: string) => ({ [`${group}.steps`]: 9, [`${group}.epochs`]: 1 });
const tinyGuided = { 'guided.channels': [4], ...fewSteps('guided.training') };

const tinySettings: Record<string, Record<string, unknown>> = {
  radio: {
    ...fewSteps('training'),
    'network.channels': 16,
    'network.blocks': 1,
    'network.units': 1,
    'unrolled.stages': 1,
    'frames.validation': 2,
    'frames.test': 8,
  },
  vsp: { ...tinyGuided, 'layered.traces': 24, 'layered.samples': 400 },
  elastic: { ...tinyGuided, 'window.cells': 20, blurCells: 4, 'inversion.iterations': 1 },
  digits: {
    ...fewSteps('training'),
    testMixtures: 8,
    'exemplars.copies': 0,
    'knowledge.mixtures': 32,
    'nmf.learningSteps': 2,
    'uNet.channels': [4],
    'uNet.extraBlocks': 0,
    'gated.blocks': 1,
  },
  ships: {
    ...fewSteps('training'),
    'fleet.vessels': [5, 5],
    'fleet.passes': 1,
    'fleet.seconds': 4,
    'features.bins': 64,
    'network.channels': [8, 8, 8],
  },
};

export const setFlags = (settings: object) =>
  Object.entries(settings).flatMap(([key, value]) => ['--set', `${key}=${JSON.stringify(value)}`]);

/** A study's tiny settings, but for those that `varied` names. */
export function tinySettingsBeside(study: string, varied: string) {
  const all = Object.entries(tinySettings[study] ?? {});
  return Object.fromEntries(all.filter(([key]) => !varied.includes(key)));
}

const campaigns = ['reproduce', 'ablate', 'sweep', 'cv'];

/**
 * Gives one command, or one for each study, as no setting is common to them all. `baseOf` names the
 * built-in study that a user's file extends, if any.
 */
export function shrink(words: string[], baseOf: (file: string) => string = String): string[][] {
  const [command, ...rest] = words;
  if (words.includes('--help')) return [words];
  if (command === 'separate' && words.includes('network')) {
    return [withOptions(words, { '--steps': 9 })];
  }
  if (![...campaigns, 'run'].includes(command)) return [words];

  const firstFlag = rest.findIndex((word) => word.startsWith('-'));
  const named = firstFlag < 0 ? rest : rest.slice(0, firstFlag);
  const flags = rest.slice(named.length);
  return (named.length > 0 ? named : studies.map(({ name }) => name)).map((study) => {
    const builtIn = studies.find(({ name }) => name === study);
    const isWhole = command === 'reproduce' && !flags.includes('--table');
    const options = {
      '--profile': /--profile (standard|paper)\b/.test(flags.join(' ')) && 'quick',
      '--table': isWhole && builtIn && Object.keys(builtIn.tables)[0],
      '--seeds': command !== 'run' && 1,
      '--folds': (command === 'cv' || flags.includes('--folds')) && 2,
      '--inner-folds': command === 'cv' && flags.includes('--over') && 2,
      '--points': flags.some((word) => /\d\.\.\d/.test(word)) && 3,
    };
    const varied = /--(over|variant|factor|leave-out) .*/.exec(flags.join(' '))?.[0] ?? '';
    const settings = tinySettingsBeside(builtIn ? study : baseOf(study), varied);
    return [command, study, ...withOptions(flags, options), ...setFlags(settings)];
  });
}

/** Each option that has a value takes the place of the page's own. */
function withOptions(words: string[], options: Record<string, unknown>): string[] {
  const given = Object.entries(options).filter(([, value]) => value);
  const isReplaced = (word: string) => given.some(([flag]) => flag === word);
  return [
    ...words.filter((word, at) => !isReplaced(word) && !isReplaced(words[at - 1])),
    ...given.flatMap(([flag, value]) => [flag, String(value)]),
  ];
}
