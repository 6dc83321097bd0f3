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
