/**
 * Threads that this process may use beyond those that a program was built for. A program is planned
 * for `most` more, and each of its runs takes `now` more. Results depend on neither.
 */
export const spareThreads = { most: 0, now: 0 };
