#!/usr/bin/env node
import { pathToFileURL } from 'node:url';
import { currentBuild } from '../tools/build.js';

await import(pathToFileURL(await currentBuild()).href);
