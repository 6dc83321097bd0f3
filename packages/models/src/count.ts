import { z } from 'zod';

/** A setting that counts something. */
export const count = (most: number) => z.int().min(1).max(most);
