/** A fault in what the user gave. The message names the cause and the remedy. */
export class BadInputError extends Error {
  override readonly name = 'BadInputError';
}
