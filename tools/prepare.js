import { join } from 'node:path';
import { installIfStale } from './install.js';

installIfStale(join(import.meta.dirname, '..'));
