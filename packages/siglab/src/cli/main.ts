import { BadInputError } from '@siglab/core';
import { commandLineOf } from './commands.ts';

// A reader such as `head` may stop listening before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await commandLineOf(process.argv.slice(2)).parseAsync();
} catch (error) {
  if (!(error instanceof Error)) throw error;
  // These come from a mistake in the code, where the stack is what helps.
  if (error instanceof TypeError || error instanceof ReferenceError) throw error;
  console.error(`siglab: ${error.message}`);
  process.exitCode = error instanceof BadInputError ? 2 : 1;
}
