import type { Lent } from '../lent.js';

/** The observer's own functions. The entry point fills it in before any call. */
export const observer = {} as Lent;
