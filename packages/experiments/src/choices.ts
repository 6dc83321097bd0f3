import { BadInputError } from '@siglab/core';

/** Checks that what the user named is one of the choices. */
export function choose<Choice extends string>(
  what: string,
  name: string,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((candidate) => candidate === name);
  if (choice !== undefined) return choice;
  const quoted = choices.map((candidate) => `"${candidate}"`);
  throw new BadInputError(`There is no ${what} "${name}". Choose from ${quoted.join(', ')}.`);
}

export function wholeNumber(what: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new BadInputError(`${what} must be a whole number from ${least} to ${most}, not ${value}.`);
}
