/** A fault in what the user gave. The message names the cause and the remedy. */
export class BadInputError extends Error {
  override readonly name = 'BadInputError';
}

/** A data set is not there. `reproduce` skips the tables that need it, and says so. */
export class MissingDataError extends BadInputError {
  /** The command that gets the data, if one does. */
  readonly command;

  /** `dataSet` is the name that `siglab data fetch` takes. */
  constructor(
    readonly reason: string,
    dataSet?: string,
  ) {
    const command = dataSet && `siglab data fetch ${dataSet}`;
    super(command ? `${reason} Run \`${command}\` to get it.` : reason);
    this.command = command;
  }
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Does the work, and puts `place` before the message of any bad input that it meets. */
export function blaming<Result>(place: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof BadInputError)) throw cause;
    throw new BadInputError(`${place}: ${cause.message}`, { cause });
  }
}
