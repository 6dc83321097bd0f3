#!/usr/bin/env node
import { pathToFileURL } from 'node:url';
import { currentBuild } from '../tools/build.js';

const entry = await currentBuild().catch((error) => {
  console.error(`siglab: ${error.message}`);
  process.exit(1);
});
await import(pathToFileURL(entry).href);
