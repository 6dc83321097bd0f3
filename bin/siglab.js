#!/usr/bin/env node
import { pathToFileURL } from 'node:url';
import { currentBuild, keepInUse } from '../tools/build.js';

const entry = await currentBuild().catch((error) => {
  console.error(`siglab: ${error.message}`);
  process.exit(1);
});
keepInUse(entry);
await import(pathToFileURL(entry).href);
