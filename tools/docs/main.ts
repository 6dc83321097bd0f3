// Fills each `<!-- table STUDY ID -->` and `<!-- claims STUDY -->` block in the docs from results/.
import { projectRoot, writeAtomically } from '@siglab/core';
import { pagesIn } from './blocks.ts';

for (const { path, text, fresh, lacking } of await pagesIn(projectRoot)) {
  if (fresh !== text) {
    writeAtomically(path, fresh);
    console.log(`Wrote ${path}`);
  }
  for (const command of lacking) {
    console.error(`${path} lacks results. Run: ${command}`);
    process.exitCode = 1;
  }
}
